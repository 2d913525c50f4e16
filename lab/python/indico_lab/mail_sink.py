"""An aiosmtpd handler that records every mail and delivers none."""

import email
import email.policy

from aiosmtpd.smtp import SMTP, Envelope, Session

from . import journal


class Sink:
    async def handle_DATA(self, _server: SMTP, _session: Session, envelope: Envelope) -> str:
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        body = message.get_body(("plain", "html"))

        def addresses(header: str) -> list[str]:
            return [address.addr_spec for line in message.get_all(header, []) for address in line.addresses]

        record = {
            "recipients": envelope.rcpt_tos,
            "to": addresses("To"),
            "cc": addresses("Cc"),
            "subject": str(message["Subject"]),
            "text": body.get_content() if body else "",
        }
        journal.append("mails.jsonl", record)
        return "250 OK"
