"""The sets of rows that are timed beside the Python peers."""

from everyday import everyday
from field_programs import field_programs
from fields import fields
from more_fields import more_fields
from peers import Peer
from programs import Program, programs
from rows import Row, applications, statements


def sets(peer: Peer) -> dict[str, dict[str, Row | Program]]:
    return {
        "ladder": {**statements(peer)},
        "applications": {**applications(peer)},
        "everyday": {**everyday(peer)},
        "fields": {**fields(peer), **more_fields(peer)},
        "programs": {**programs(peer)},
        "field_programs": {**field_programs(peer)},
    }
