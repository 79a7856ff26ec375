"""Talk that a site is unlikely to be about. How well it matches a site shows how well anything does by chance."""

from dialogue.english.vocabulary import phrases

OFF_TOPIC = phrases("""
    who painted the mona lisa, how far away is the moon, what do giraffes eat, when did the roman empire fall, how
    do i get a stain out of a shirt, who won the football last night, why is the sky blue, how do volcanoes form,
    what is the best way to learn guitar, can you recommend a horror film, how tall is mount everest, is it safe
    to feed chocolate to a hamster, how do i prune a rose bush, who is the richest man in the world, what causes
    hiccups, how many bones are in a hand, i need someone to fix my roof, where can i buy a telescope, how do i
    beat the last level of this game, what is the population of peru, tell me about black holes, my knee hurts
    when i run, how do i tie a bow tie, which planet is the hottest, are ghosts real, what are the rules of
    cricket, i want to sell my old sofa, how long do tortoises live, who invented the zip, should i dye my hair,
    show me pictures of castles, how do i install a printer driver, what is the price of gold, can penguins fly,
    why does my cat scratch the door, when is the next solar eclipse, how do i write a poem, is there life on
    mars, i would like to adopt a horse, what is the plot of hamlet, how deep is the ocean, do you know any magic
    tricks, how much does an elephant weigh, where do swallows go in winter, my neighbour plays the drums all
    night, what should i name my goldfish, how do i unblock a sink, who is going to win the election, what's in
    the newspapers this morning, is it a good time to buy shares, how do i get rid of a headache, what are the
    side effects of aspirin, find me a good lawyer, which laptop should i buy, my television won't switch on, how
    do i make my battery last longer, what is the best shampoo for dry hair, how much is my house worth, when does
    the new series come out, who directed that film about sharks, how many goals did they score, which team is top
    of the league, what exercises are good for the back, how can i sleep better, how do i ask someone on a date,
    what size shoes should i get, how do i train a puppy, what paint is best for a fence, how often should i water
    a cactus, who was the first king of england, what started the first world war, explain how electricity works,
    what language do they speak in brazil, which is the longest river, give me some ideas for a wedding present,
    how do i become an astronaut, which university is best for physics, can you do my chemistry homework, how do i
    change the wallpaper on my phone, delete all my old photos, is my computer infected with a virus, what is the
    law on flying drones, how do i get divorced, what does the president think about it, how do i knit a scarf,
    where is the best place to go fishing, teach me to play chess, read me my horoscope, what is fashionable this
    summer, are there any good deals on mattresses, look up reviews of washing machines, how many people live in
    china, how old is that actress, is that singer married, who wrote war and peace, how does a jet engine work,
    what kind of spider is this, how do i sharpen a knife, mow the lawn for me, i need a new pair of glasses,
    where can i get a tattoo, what are the symptoms of flu, how do i stop snoring, can i keep chickens in my
    garden, what is the difference between a frog and a toad, do you believe in god, what will the world be like
    in a hundred years, how do i start a business, how do i write a good essay, i think my boss is angry with me,
    what should i wear to a funeral, how do i build a shed, draw me a dragon, she opened the window and looked out
    at the rain, he said he would come back later, it was a long time ago, they walked home without saying a word,
    i told you that yesterday, that is not what i meant at all, we had a lovely time at the weekend, my brother is
    taller than me, i don't think she likes him, it doesn't matter any more, look at that over there, come here
    and put your coat on, i was just thinking the same, you never know what might happen, tom has a red ball, the
    old man shook his head, i can't believe it, there was nothing more to be done, it is going to be a long day,
    we have to go now or we will be late, what a strange thing to say, why did he do that, how was your holiday,
    what are you doing on saturday, one two three four five, a b c d e f g, seven nine four two six, i like dogs
    and rabbits, this is the best one, nobody knew where the money had gone, give it back to your sister, i will
    call you when i get home,
    where is the harbour, how do i get to the cathedral, is there a casino near here, where is the prison,
    do you have a golf course, is there a vet around here, where can i buy a hat, do you sell furniture,
    which way is the beach, where is the nearest farm, can i go skiing here, do you repair watches,
    when does the circus open, how much is a ticket to the opera, where can i hire a boat, is there a river nearby,
    do you have any jewellery, where is the embassy, can i get married here, do you give flying lessons,
    how do i apply for a fishing licence, where is the cemetery, is there a campsite, can i get a massage,
    what time does the ferry leave, do you have a planetarium, how do i join the army, where is the factory""")
