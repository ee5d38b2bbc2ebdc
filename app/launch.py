"""The entry point. Spawned workers import it again, so its top level stays empty."""


def main() -> None:
    from app.cli.commands import run_command_line

    run_command_line()
