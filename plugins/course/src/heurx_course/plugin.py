"""What this distribution registers."""

from heurx.plugins import Entry, hookimpl


@hookimpl(optionalhook=True)
def heurx_study_commands() -> list[Entry]:
    return [Entry("course", "heurx_course.command:command", "Run the course protocol.")]
