//! Names, times, ranking, the replay format and the API's types.
