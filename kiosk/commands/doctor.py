"""`kiosk doctor`"""

from collections import Counter

from kiosk.commands.chosen_site import SiteOption
from kiosk.commands.options import DEFAULT_DATA, DataOption, JsonOption, existing
from kiosk.errors import KioskError
from kiosk.output import results


def doctor(site: SiteOption = None, data: DataOption = DEFAULT_DATA, as_json: JsonOption = False) -> None:
    """Check devices, levels, echo, voice, models, disk and content, and say how to mend what is wrong."""
    from kiosk.doctor.rounds import Rounds
    from kiosk.setup.downloads import stay_offline

    stay_offline()
    counts: Counter[str] = Counter()
    with results(as_json) as show:
        for finding in Rounds(existing(data), site).findings():
            counts[finding.status] += 1
            status = "FAULT" if finding.status == "fault" else finding.status
            show(vars(finding), f"{status:8}{finding.check:12}{finding.message}")
            if finding.mend and not as_json:
                show({}, f"{'':20}{finding.mend}")
    if counts["fault"]:
        raise KioskError(f"faults: {counts['fault']}, warnings: {counts['warning']}")
