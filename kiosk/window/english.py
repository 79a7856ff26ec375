"""Every word on the visitor's screen and the order board that the site does not supply."""

import math
from datetime import datetime

# Around the screen
START_OVER = "Start over"
HOLD_TO_TALK = "Hold to talk"
DEAF = "Please tap or type"
BACK = "Back"
UP = "Up"
DOWN = "Down"
PREVIOUS = "Previous"
MORE = "More"
MORE_CHOICES = "More choices"
SCAN = "Scan with your phone"
TABS = {"home": "Home", "topics": "Topics", "menu": "Menu", "basket": "My order", "keyboard": "Type", "help": "Help"}
ACTIVITIES = {"idle": "Just start talking", "listening": "Listening…", "thinking": "Thinking…", "speaking": "Speaking"}
QUOTED = "“{}”"
TRY_SAYING = "Try saying “{}”"
PAGE_OF = "{} of {}"

# Asleep, and behind the window
CLOSED = "We are closed"
WAKE = "Touch the screen to wake me"
STARTING = "Just a moment…"
NOT_STARTING = "The kiosk is starting. If this stays, please tell the staff."

# For the staff
ASK_PIN = "Staff only: enter the PIN"
WRONG_PIN = "That is not the PIN"
ENTER = "Enter"
STAFF = "Staff"
OPEN_CONSOLE = "Open the console"
STOP_KIOSK = "Stop the kiosk"
BACK_TO_KIOSK = "Back to the kiosk"
OPENING_CONSOLE = "Opening the console…"
NO_CONSOLE = "The console has stopped"
CONSOLE_CLOSES = "The kiosk does not listen meanwhile. It comes back after {} minutes without a touch or a key."

# Browsing
SUGGESTIONS = "Say it, or tap it"
RELATED = "You can also ask"
QUESTIONS = "Questions"
WHICH_TOPIC = "What would you like to know?"
WHICH_CATEGORY = "What would you like?"
OTHER = "Other"
WHICH_HELP = "How can we help?"
PAUSED = "We are not taking orders just now"
SOLD_OUT = "Sold out"
HAVE_ALLERGY = "I have an allergy"
WHICH_ALLERGY = "What are you allergic to?"
OTHER_ALLERGY = "Something else: get a person"
ALLERGENS_UNKNOWN = "Ask the staff about allergens."
NO_ALLERGENS = "No allergens are listed."
CONTAINS = "Contains {}."
HELP = {
    "help": "Get a person",
    "abilities": "What can you do?",
    "repeat": "Say that again",
    "stop": "Stop talking",
    "louder": "Louder",
    "quieter": "Quieter",
    "slower": "Slower",
    "faster": "Faster",
}

# Baskets
ADD = "Add"
FEWER = "One fewer"
ONE_MORE = "One more"
REMOVE = "Remove"
ADD_MORE = "Add more"
UNDO = "Undo"
FINISH = "That's all"
TOGETHER = "We are together: make it one order"
ORDER = "Order"
ORDER_NUMBER = "Your order number"
TOTAL = "Total {}"
ALLERGY = "Allergy: {}"
WITHOUT = "no {}"
LEAVE_OUT = "no {} on the {}"
# For each number of baskets, from the viewer's left to right, as the agent would say it.
PLACES = {1: ("Your order",), 2: ("On my right", "On my left"), 3: ("On my right", "In the middle", "On my left")}

# The keyboard
TYPE_HERE = "Type a question or an order"
ERASE = "Erase"
SPACE = "Space"
SEND = "Send"
KEYS = ("1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,?")

# The order board
NOT_AT_TILL = "Has not reached the till yet"
ACKNOWLEDGE = "Acknowledge"
PAUSE = "Pause orders"
RESUME = "Paused: take orders again"
NONE_WAITING = "No orders are waiting"
NONE_FINISHED = "No orders were finished today"
WHICH_SOLD_OUT = "Tap what has run out; tap it again when it is back"
VOID = "Void"
READY = "Ready"
COLLECTED = "Collected"
REOPEN = "Reopen"
VIEWS = {"open": "Orders", "finished": "Finished", "stock": SOLD_OUT}
STATUSES = {"placed": "To make", "ready": READY, "collected": COLLECTED, "void": VOID}
BOARD_TITLE = "Orders: {}"
NOT_READ = "The board is out of date. {}"
SAVING = "Waiting for the log to take the last tap…"
NOT_SAVED = "That was not saved. {}"


def welcome(agent: str, answers: bool, orders: bool) -> str:
    offers = ["ask me a question"] * answers + ["order from the menu"] * orders
    return f"Hello, I'm {agent}! {(' or '.join(offers) or 'talk to me').capitalize()}."


def questions(count: int) -> str:
    return f"{count} question{'s' * (count != 1)}"


def choices(count: int) -> str:
    return f"{count} choice{'s' * (count != 1)}"


def keeping(days: int | None, audio: bool) -> str:
    what = "Sound and words are kept" if audio else "No sound is kept. The words are kept"
    return f"{what} {f'for {days} day' + 's' * (days != 1) if days else 'until the staff delete them'}."


def locked_out(seconds: float) -> str:
    return f"Too many tries. Wait {math.ceil(seconds / 60)} min."


def clock(now: datetime) -> str:
    return f"{now:%a} {now.day} {now:%b} · {_time_of_day(now)}"


def opening(when: datetime, now: datetime) -> str:
    days = (when.date() - now.date()).days
    day = f"on {when:%A}" if days < 7 else f"on {when:%A} {when.day} {when:%B}"
    return f"We open {({0: 'today', 1: 'tomorrow'}).get(days, day)} at {_time_of_day(when)}"


def _time_of_day(when: datetime) -> str:
    return f"{when.hour % 12 or 12}:{when:%M} {'am' if when.hour < 12 else 'pm'}"


def age(since: datetime, now: datetime) -> str:
    minutes = int((now - since).total_seconds() // 60)
    if minutes < 1:
        return "just now"
    return f"{minutes} min ago" if minutes < 120 else f"{minutes // 60} h ago"
