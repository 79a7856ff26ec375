"""Puts inputs into a log without running the kiosk."""

from logs_db.audio import write_audio
from logs_db.inputs import add_input
from logs_db.records import Input, new_id


def log(database, *entries):
    """Each entry names the fields that matter, and `signal` its sound. Returns their ids."""
    ids = []
    with database.writing() as connection:
        for entry in entries:
            fields = {"id": new_id(), "visit_id": new_id(), "stream_id": new_id(), "source": "voice", "origin": "live"}
            fields |= {"start": 0.0, "end": 1.0, "accepted": True, "model_version": "m", "content_version": "c"}
            fields |= {"sound": "adult", "speech_score": 5.0, "audio": "missing.flac"} | entry
            if (signal := fields.pop("signal", None)) is not None:
                fields |= {"audio": write_audio(database, fields["id"], signal, 16_000), "end": len(signal) / 16_000}
            ids.append(add_input(connection, Input(**fields)).id)
    return ids
