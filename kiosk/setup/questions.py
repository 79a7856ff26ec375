"""What `kiosk setup` asks. Enter always keeps what is shown in brackets."""

from functools import partial
from typing import Literal

from audition.errors import AuditionError
from dialogue.errors import SiteError
from dialogue.site import Site, load_site
from kiosk.errors import KioskError
from kiosk.microphones import resolve
from kiosk.output import one_line, warn
from kiosk.paths import DEMO_SITE
from kiosk.pin import hash_pin, read_pin
from kiosk.settings import KioskSettings
from kiosk.setup.bench import Bench, device_names, spoken
from kiosk.setup.choices import FOREVER, NONE, PRESETS, chosen
from kiosk.setup.levels import advise_gain

METER_SECONDS = 6
_BAR = 40  # characters, from -80 dB to full scale


def interview(settings: KioskSettings, running: bool) -> KioskSettings:
    print("Enter keeps what is in brackets. Ctrl-C leaves everything as it was.\n")
    settings = _ask(settings, "name", "This kiosk's name")
    settings = _ask(settings, "site", f'The site\'s folder, or "{NONE}" for the demo')
    if running:
        print("The kiosk is running and has the sound devices. Stop it to choose them, or to try gain and volume.")
    else:
        settings = _ask_about_sound(settings)
    settings = _ask_for_pin(settings)
    settings = _ask_about_retention(settings)
    settings = settings.changed(log_audio=_agrees("Log the sound too? Retraining the ear needs it", settings.log_audio))
    shown = "the saved one" if settings.alert_webhook else NONE
    return _ask(settings, "alert_webhook", f'A web address that is told of faults, or "{NONE}"', shown)


def _ask(settings: KioskSettings, setting: str, question: str, shown: object = None) -> KioskSettings:
    shown = shown or getattr(settings, setting)
    while typed := input(f"{question} [{NONE if shown is None else shown}]: ").strip():
        try:
            return chosen(settings, setting, typed)
        except (KioskError, SiteError, AuditionError) as error:
            print(f"  {one_line(str(error))}")
    return settings


def _agrees(question: str, usual: bool) -> bool:
    answers = {"": usual, "y": True, "yes": True, "n": False, "no": False}
    while (typed := input(f"{question} [{'yes' if usual else 'no'}]: ").strip().lower()) not in answers:
        print("  Answer yes or no.")
    return answers[typed]


def _ask_for_pin(settings: KioskSettings) -> KioskSettings:
    question = "Change the PIN?" if settings.pin_hash else "Set a PIN, for the console and the exit on the screen?"
    while _agrees(question, not settings.pin_hash):
        try:
            return settings.changed(pin_hash=hash_pin(read_pin()))
        except KioskError as error:
            print(f"  {error}")
    return settings


def _ask_about_retention(settings: KioskSettings) -> KioskSettings:
    question = f'For how many days is what visitors say kept, or "{FOREVER}"'
    while True:
        answered = _ask(settings, "retention_days", question, settings.retention_days or FOREVER)
        days = answered.retention_days
        if days in (None, settings.retention_days):
            return answered
        if _agrees(f"Whatever is older than {days} days, now and later, is then deleted for good. Go on?", False):
            return answered


def _ask_about_sound(settings: KioskSettings) -> KioskSettings:
    presets = ", ".join(sorted(path.stem for path in PRESETS.glob("*.json")))
    settings = _ask(settings, "array", f'A microphone array: {presets}, a file, or "{NONE}"')
    settings = _ask_for_device(settings, "microphone", "input")
    settings = _ask_for_device(settings, "speaker", "output")
    try:
        site = load_site(settings.site or DEMO_SITE)
        bench = Bench(settings, resolve(settings.array, site))
    except (SiteError, AuditionError) as error:
        print(f"  Gain and volume cannot be tried: {one_line(str(error))}")
        return settings
    trials = {
        "gain": (bench.microphone_problem, partial(_ask_for_gain, bench)),
        "volume": (bench.speaker_problem, partial(_ask_for_volume, bench, site)),
    }
    for setting, (problem, ask) in trials.items():
        try:
            settings = settings if problem else ask(settings)
        except KioskError as error:
            problem = str(error)
        if problem:
            print(f"  The {setting} cannot be tried: {one_line(problem)}")
    return settings


def _ask_for_device(settings: KioskSettings, setting: str, kind: Literal["input", "output"]) -> KioskSettings:
    names = dict(enumerate(device_names(kind), 1))
    print(
        "".join(f"  {number}  {one_line(name)}\n" for number, name in names.items()) or f"  No {setting} was found.\n"
    )
    shown = getattr(settings, setting) or "the default"
    while names and (typed := input(f"The {setting}, by its number [{shown}]: ").strip()):
        try:
            return chosen(settings, setting, names.get(int(typed), typed) if typed.isdecimal() else typed)
        except KioskError as error:
            print(f"  {one_line(str(error))}")
    return settings


def _ask_for_gain(bench: Bench, settings: KioskSettings) -> KioskSettings:
    def show(level: float) -> None:
        level += settings.gain
        length = min(max(round(_BAR * (1 + level / 80)), 0), _BAR)
        print(f"\r  [{'#' * length:{_BAR}}] {level:4.0f} dB", end="", flush=True)

    first_time = "gain" not in settings.model_fields_set
    while _agrees(f"Measure the microphone? Stand where a visitor would, and talk for {METER_SECONDS} s", first_time):
        gain, advice = advise_gain(bench.listen(METER_SECONDS, show).microphones)
        print(f"\n  {advice}")
        if gain is not None:
            settings = settings.changed(gain=gain)
        first_time = False
    return _ask(settings, "gain", "Gain in decibels", f"{settings.gain:g}")


def _ask_for_volume(bench: Bench, site: Site, settings: KioskSettings) -> KioskSettings:
    speech = spoken(site, "This is how loud I will speak.", warn)
    while True:
        bench.play(speech, settings.volume_factor)
        answered = _ask(settings, "volume", "That was the kiosk's voice. Another volume to hear, 1 to 100")
        if answered.volume == settings.volume:
            return settings
        settings = answered
