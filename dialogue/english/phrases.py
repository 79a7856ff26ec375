"""The built-in phrases. A site changes any of them in `phrases.csv`."""

from dialogue.english.vocabulary import phrases as said
from dialogue.phrasebook import Phrase

_SMALL_TALK = {
    "greeting": Phrase(
        "Hello! I'm {agent}. How can I help?",
        said("hello, hi, hey, hi there, hello there, good morning, good afternoon, good evening, excuse me, hiya"),
        "wave",
    ),
    "thanks": Phrase(
        "You're welcome!",
        said("thanks, thank you, thank you very much, thanks a lot, cheers, thanks for your help"),
        "nod",
    ),
    "goodbye": Phrase(
        "Goodbye! Come again soon.", said("goodbye, bye, bye bye, see you, see you later, good night, good bye"), "wave"
    ),
    "agent_name": Phrase(
        "I'm {agent}, the guide at {name}.",
        said("what's your name, what is your name, who are you, what are you called, what should i call you"),
        "wave",
    ),
    "agent_nature": Phrase(
        "I'm a computer guide, not a person. I listen, and I answer what I can.",
        said("""are you a robot, are you real, are you a person, are you human, what are you, are you alive,
        are you a boy or a girl, who made you, how do you work, are you a computer"""),
    ),
    "agent_age": Phrase("I'm quite new, so I'm still learning.", said("how old are you, when is your birthday")),
    "agent_mood": Phrase(
        "I'm very well, thank you!", said("how are you, how are you doing, how's it going, are you okay"), "cheer"
    ),
    "agent_likes": Phrase(
        "What I like best is a good question.",
        said("what do you like, what's your favourite colour, what's your favourite food, do you like me, i like you"),
        "cheer",
    ),
    "agent_home": Phrase("I live right here, at {name}.", said("where do you live, where are you from")),
    "recording": Phrase(
        "{notice}", said("are you recording me, am i being recorded, are you listening to me, is this recorded")
    ),
    "time": Phrase("It's {time}.", said("what time is it, what's the time, what is the time, do you have the time")),
    "date": Phrase("It's {date}.", said("what day is it, what's the date, what is the date, what day is it today")),
    "abilities": Phrase(
        "{abilities}",
        said("""what can you do, what can i ask, what can i ask you, what can i say, how does this work,
        what do you know, what are you able to do, what are you for,
        can you help me, how can you help me, what can you help me with"""),
        "point",
    ),
    "repeat": Phrase(
        "I haven't said anything yet.",
        said("""say that again, repeat that, repeat, pardon, pardon me, what did you say, come again, say it again,
        one more time, i didn't hear you, i didn't catch that, what, sorry, what was that, again"""),
    ),
    "louder": Phrase(
        "Is this better?", said("louder, speak up, speak louder, i can't hear you, turn it up, volume up")
    ),
    "quieter": Phrase("Is this better?", said("quieter, too loud, you're too loud, turn it down, volume down")),
    "slower": Phrase("I'll speak more slowly.", said("slower, slow down, speak slower, speak more slowly, too fast")),
    "faster": Phrase("I'll speak faster.", said("faster, speak faster, speed up, too slow")),
    "wait": Phrase("Take your time.", said("wait, hold on, hang on, one moment, just a moment, let me think")),
    "stop": Phrase("", said("stop, be quiet, stop talking, shut up, quiet, enough, that's enough, never mind")),
    "help": Phrase(
        "I'm calling a member of staff. Please stay here.",
        said("""help, help me, i need help, somebody help, get a person, get me a person, i want a person,
        i want to talk to a person, can i speak to someone, call the staff, get a human, i'm lost, i am lost,
        i can't find my mum, i can't find my mom, i can't find my dad, i've lost my child, emergency,
        call an ambulance, someone is hurt"""),
        "nod",
    ),
}

_ORDERING = {
    "finish": Phrase(
        "That's {order}. {total} Shall I place the order?",
        said("""that's all, that is all, that's it, that is it, that's everything, that will be all, that'll be all,
        nothing else, i'm done, i am done, we're done, done, i'm finished, finished, check out, checkout, thats all,
        that's all for now, that will do, that'll do, nothing more, i'm ready to pay, i'd like to pay, i'm good"""),
    ),
    "undo": Phrase("Undone.", said("undo, undo that, go back, take that back, put it back, change it back")),
    "start_over": Phrase(
        "Okay, I've cleared your order. What would you like?",
        said("""start over, start again, let's start over, let's start again, cancel everything, cancel my order,
        cancel the order, cancel order, cancel the whole order, clear my order, clear the order, remove everything,
        forget everything, i want to start over, i want to start again, i'd like to start over, can i start over,
        can i start again, can we start over, can we start again, i want to cancel my order, cancel it all"""),
    ),
    "together": Phrase(
        "Together, that's {order}.",
        said("""together, we're together, we are together, all together, it's all together, put them together,
        put it together, put it all together, we'll pay together, we're paying together, one bill, one order,
        same order, same bill"""),
    ),
    "basket": Phrase(
        "You have {order}. {total}",
        said("""what's my order, what is my order, what did i order, what have i ordered, read my order, read it back,
        read back my order, what do i have, what have i got, what's in my basket, what's the total, what is the total,
        what's my total, what is my total, how much is that, how much is it, how much do i owe, repeat my order,
        how much is my order, how much is that altogether, how much will that be, what do i have so far, total"""),
    ),
    "menu": Phrase(
        "We have {choices}. It's all on the screen.",
        said("""menu, the menu, show me the menu, can i see the menu, what's on the menu, what is on the menu,
        what do you have, what have you got, what can i order, what do you sell, i'd like to order, i want to order,
        can i order, i'm hungry, i'm thirsty, what is there to eat, what is there to drink"""),
        "point",
    ),
}

_WORDINGS = {
    "can_answer": "You can ask me about {name}. Try {example}.",
    "can_order": "I can take your order. Just say what you'd like, such as {example}.",
    "unknown": "Sorry, I don't know about that. Please ask the staff.",
    "not_heard": "Sorry, I didn't catch that. Could you say it again?",
    "offer_touch": "Sorry, I'm having trouble. You can tap or type on the screen instead.",
    "too_long": "That's too long for me. Could you say it in a few words?",
    "unknown_thing": "Sorry, that isn't on our menu, and I don't know about it. Please ask the staff.",
    "part_not_heard": "Sorry, I missed part of that.",
    "say_yes_or_no": "Sorry, was that a yes or a no?",
    "out_of_date": "Sorry, that has just changed.",
    "how_can_i_help": "How can I help?",
    "too_quiet": "I can hardly hear you. Please come closer, or speak up.",
    "clipped": "That was too loud for me. Please step back a little.",
    "not_stored": "Sorry, I couldn't save your order. Please order at the counter.",
    "too_many_talkers": "I can't follow everyone at once. One at a time, please.",
    "did_you_mean": "Did you mean: {choices}?",
    "did_you_say": "Did you say {choices}?",
    "which": "Which would you like: {choices}?",
    "which_option": "Which {group} for the {item}: {choices}?",
    "which_item": "And which item would you like?",
    "okay": "Okay.",
    "what_would_you_like": "What would you like?",
    "anything_else": "Anything else?",
    "what_to_change": "What would you like to change?",
    "changed": "That's now {order}.",
    "removed": "I've taken off {order}.",
    "not_in_order": "That isn't in your order.",
    "nothing_to_undo": "There's nothing to undo.",
    "nobody_to_join": "There's no other order to join.",
    "empty_order": "You haven't ordered anything yet.",
    "not_on_menu": "Sorry, that isn't on our menu.",
    "part_not_on_menu": "Sorry, part of that isn't on our menu.",
    "offer": "Would you like {order}?",
    "does_not_fit": "Sorry, {option} isn't a choice for the {item}.",
    "sold_out": "Sorry, we've sold out of {item}.",
    "paused": "Sorry, the kitchen isn't taking orders just now.",
    "too_many": "Sorry, I can take at most {most} of one thing. For more, please ask the staff.",
    "too_much": "Sorry, I can take orders of up to {most}. For more, please ask the staff.",
    "basket_full": "Sorry, that's all that fits on one order.",
    "total": "The total is {total}.",
    "placed": "Thank you! Your order number is {number}. {how_to_pay}",
    "how_to_pay": "Please pay at the counter.",
    "price": "For {order}, it's {price}.",
    "option_price": "{option} is {price} extra.",
    "option_saving": "{option} is {price} less.",
    "option_free": "There's no charge for {option}.",
    "no_price": "Please ask the staff for the price.",
    "choices": "We have {choices}.",
    "no_choices": "The {item} has no choice of {group}.",
    "allergens": "For the {item}, the menu lists {allergens}.",
    "no_allergens": "For the {item}, the menu lists no allergens.",
    "allergens_unknown": "Please ask the staff about allergens in the {item}.",
    "allergens_incomplete": "That list may not be complete, so please ask the staff.",
    "allergens_caution": "If you have an allergy, please tell the staff too.",
    "allergy_noted": "I'll put your allergy on the ticket. Please tell the staff too.",
    "allergy_warning": "Careful: the {item} contains {allergens}.",
    "still_there": "Are you still there?",
    "timed_out": "I've cleared the order. Goodbye!",
    "open_now": "We're open until {closes}.",
    "closed_now": "We're closed now, and open {opens}.",
    "closed": "We're closed.",
    "always_open": "We're open.",
}

PHRASES = _SMALL_TALK | _ORDERING | {key: Phrase(text) for key, text in _WORDINGS.items()}
ORDERING_KEYS = frozenset(_ORDERING)
