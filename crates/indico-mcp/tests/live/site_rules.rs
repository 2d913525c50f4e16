//! Sites and events that restrict or extend their forms.
