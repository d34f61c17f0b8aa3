//! What `help` says of subjects that are no one command.

use crate::command::HelpTopic;

pub(super) const ALL: &[HelpTopic] = &[
    HelpTopic {
        word: "start",
        text: "Reach the end of the map as fast as you can. It is usually a weapon.\n\
               \"team easy\" is for practice, and \"team hard\" sets times. \"kill\" starts again.\n\
               \"tutorial\" teaches the five basic jumps, and \"replay\" shows the record.\n\
               \"top\" lists the best times, and \"mapinfo\" the medals to aim for.",
    },
    HelpTopic {
        word: "fps",
        text: "Your frame rate changes how high and how far you jump. Runs rank at 20 to 120.\n\
               Start with \"cl_maxfps 120\". Some jumps are easier at 30 or 60, so players\n\
               bind keys: bind 1 \"cl_maxfps 30\". A replay shows which rate was used where.\n\
               \"netstatus\" shows the rate that the server measures.",
    },
    HelpTopic {
        word: "timer",
        text: "The clock starts with your first key, and stops at the finish.\n\
               It counts the time that your own game has run, so ping and jitter change\n\
               nothing. If your game stalls or runs slow, you are told what that cost.",
    },
    HelpTopic {
        word: "binds",
        text: "Keys that most players set:\n  bind r kill\n  bind q store\n  bind e recall\n  bind f rewind\n  bind mouse2 +hook",
    },
    HelpTopic {
        word: "points",
        text: "The first 15 places on a map earn 25, 20, 16, 13, 11, 10 and so down to 1.\n\
               \"playertimes\" ranks by those. In \"mastery\" every finish counts, by the\n\
               map's tier and by how near it is to the record. \"rank\" shows yours in both.",
    },
    HelpTopic {
        word: "jumps",
        text: "Strafe jump: in the air, hold forward and a strafe key, and turn to that side.\n\
               Circle jump: do the same on the ground, in a quick arc before the first jump.\n\
               Double jump: jump again as you touch a low ledge while you are still rising.\n\
               Ramp jump: jump while you run up a slope. \"tutorial\" has a hall for each.",
    },
];
