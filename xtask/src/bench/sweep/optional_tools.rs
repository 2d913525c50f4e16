//! The tour of the toolsets that are off by default.

use serde_json::json;

use super::tour::Tour;
use crate::Result;

pub fn call_all(tour: &mut Tour) -> Result {
    access(tour)?;
    rooms(tour)?;
    if tour.shape.is_conference {
        abstracts(tour)?;
        tour.call("write_page", json!({"title": tour.unique("Venue"), "text": "We meet in the **hall**."}))?;
    }
    surveys(tour)?;
    categories(tour)?;
    participants(tour)
}

fn access(tour: &mut Tour) -> Result {
    let email = &tour.trial.lab.fixture("user", json!({}))["email"];
    tour.first("search_principals", "principals", json!({"query": email}))?;
    tour.call("update_access", json!({"grant": [{"principal": email}]}))?;
    tour.first("get_access", "entries", json!({}))?;
    tour.first("get_event_log", "entries", json!({})).map(drop)
}

fn categories(tour: &mut Tour) -> Result {
    let parent_id = &tour.trial.lab.fixture("category", json!({}))["category_id"];
    tour.on_site("create_category", json!({"parent_id": parent_id, "title": "Archive"})).map(drop)
}

fn rooms(tour: &mut Tour) -> Result {
    let lab = tour.trial.lab;
    let campus = lab.fixture("rooms", json!({"rooms": [{"name": "Hall", "seats": 40, "moderated": true}]}));
    let (room_id, start, end) = (&campus["rooms"]["Hall"], "2036-05-07T10:00", "2036-05-07T11:00");
    tour.on_site("find_rooms", json!({"start": start, "end": end, "query": campus["location"]}))?;
    let booking =
        tour.on_site("book_room", json!({"room_id": room_id, "reason": "Review", "start": start, "end": end}))?;
    tour.on_site("list_bookings", json!({"room_id": room_id, "from_date": "2036-05-01", "to_date": "2036-05-31"}))?;
    let manager = &lab.seed()["users"]["manager"]["user_id"];
    lab.sql(&format!("update roombooking.rooms set owner_id = {manager} where id = {room_id}"));
    tour.on_site("moderate_booking", json!({"booking_id": booking["booking_id"], "action": "approve"}))?;
    tour.on_site("cancel_booking", json!({"booking_id": booking["booking_id"]})).map(drop)
}

fn abstracts(tour: &mut Tour) -> Result {
    let me = &tour.trial.lab.seed()["users"]["manager"]["email"];
    tour.call("set_call_for_abstracts", json!({"open": true, "rating_questions": [tour.unique("Novelty")]}))?;
    let track_id =
        tour.call("create_track", json!({"title": tour.unique("Track"), "reviewers": [me]}))?["track_id"].take();
    tour.first("list_tracks", "tracks", json!({}))?;
    let new = json!({"title": tour.unique("A study"), "description": "We measure.", "track_ids": [track_id]});
    let id = tour.call("submit_abstract", new)?["abstract_id"].take();
    tour.call("update_abstract", json!({"abstract_id": id, "title": tour.unique("A closer study")}))?;
    tour.call("update_track", json!({"track_id": track_id, "code": "T"}))?;
    tour.call("review_abstract", json!({"abstract_id": id, "action": "accept"}))?;
    tour.call("comment_abstract", json!({"abstract_id": id, "text": "Timely."}))?;
    tour.first("list_abstracts", "abstracts", json!({"by_score": true}))?;
    tour.call("get_abstract", json!({"abstract_id": id}))?;
    let accepted = tour.first("judge_abstracts", "judged", json!({"abstract_ids": [id], "action": "accept"}))?;

    let talk_id = &accepted["contribution_id"];
    tour.call("set_call_for_papers", json!({"open": true, "rating_questions": [tour.unique("Rigour")]}))?;
    tour.call("submit_paper", json!({"contribution_id": talk_id, "file_paths": [tour.slides()]}))?;
    tour.call(
        "assign_paper_reviewers",
        json!({"contribution_ids": [talk_id], "content_reviewers": [me], "judges": [me]}),
    )?;
    tour.call("review_paper", json!({"contribution_id": talk_id, "action": "accept"}))?;
    tour.call("comment_paper", json!({"contribution_id": talk_id, "text": "Clear."}))?;
    tour.first("list_papers", "papers", json!({}))?;
    tour.call("get_paper", json!({"contribution_id": talk_id}))?;
    tour.call("judge_paper", json!({"contribution_id": talk_id, "action": "accept"})).map(drop)
}

fn surveys(tour: &mut Tour) -> Result {
    let questions = [json!({"title": "Again?", "type": "yes_no"}), json!({"title": "Remarks", "type": "text"})];
    let new = json!({"title": tour.unique("Feedback"), "questions": questions, "open": false});
    let id = tour.call("create_survey", new)?["survey_id"].take();
    tour.call("update_survey", json!({"survey_id": id, "add_questions": [{"title": "Why?"}]}))?;
    tour.call("set_survey_open", json!({"survey_id": id, "open": true}))?;
    tour.first("list_surveys", "surveys", json!({}))?;
    tour.call("get_survey", json!({"survey_id": id}))?;
    tour.call("answer_survey", json!({"survey_id": id, "answers": [{"question": "Again?", "answer": "yes"}]}))?;
    tour.first("get_survey_results", "tallies", json!({"survey_id": id})).map(drop)
}

fn participants(tour: &mut Tour) -> Result {
    let new = json!({"title": tour.unique("Dinner"), "questions": [{"title": "Diet"}], "open": false});
    let form_id = tour.call("create_registration_form", new)?["form_id"].take();
    let rename = json!({"question": "Diet", "title": "Food"});
    tour.call("update_registration_form", json!({"form_id": form_id, "capacity": 80, "change_questions": [rename]}))?;
    tour.call("set_registration_open", json!({"form_id": form_id, "open": true}))?;
    let guest = tour.newcomer("cleo");
    let id = tour.on_form("register", json!({"people": [guest]}))?["registrations"][0]["registration_id"].clone();
    let correction = json!({"question": "affiliation", "answer": "Example Lab"});
    tour.on_form("update_registration", json!({"registration_ids": [id], "answers": [correction]}))?;
    tour.on_form("tag_registrations", json!({"add": ["Guest"], "query": guest["email"]}))?;
    tour.on_form("invite", json!({"people": [tour.newcomer("dora")], "send": true}))?;
    let letter = json!({"query": guest["email"], "subject": "Welcome", "text": "Dear {first_name}", "send": true});
    tour.on_form("email_registrants", letter)?;
    let letter = json!({"to": ["speaker@example.org"], "subject": "Slides", "text": "Dear {first_name}", "send": true});
    tour.call("email_people", letter)?;
    tour.call("add_reminder", json!({"at": "2036-05-01T09:00", "participants": true, "send": true})).map(drop)
}
