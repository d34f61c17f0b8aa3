/* Just enough of an engine to load the game, admit a player and unload it again. Nothing moves or collides. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

typedef struct { const char *name, *string, *latched; int flags, modified; float value; void *next; } cvar;

typedef struct {
    int all_solid, start_solid;
    float fraction, end[3], plane[5];
    void *surface;
    int contents;
    void *entity;
} trace;

typedef struct {
    int version;
    void (*init)(void), (*shutdown)(void), (*spawn)(const char *, const char *, const char *), *saves[4];
    int (*connect)(void *, char *);
    void (*begin)(void *), (*userinfo)(void *, char *), (*disconnect)(void *), (*command)(void *), *think;
    void (*frame)(void), (*server_command)(void);
    char *edicts;
    int edict_size;
} exports;

static exports *game;
static cvar cvars[256];
static const char *words[2];

static cvar *get_cvar(const char *name, const char *value, int flags) {
    cvar *found = cvars;
    while (found->name && strcmp(found->name, name)) found++;
    if (!found->name && value) *found = (cvar){strdup(name), strdup(value), NULL, flags, 0, atof(value), NULL};
    return found->name ? found : NULL;
}

static cvar *set_cvar(const char *name, const char *value) {
    cvar *found = get_cvar(name, value, 0);
    found->string = strdup(value);
    found->value = atof(value);
    return found;
}

static void print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

static void print_to(void *edict, int level, const char *format, const char *text) {
    if (!edict) printf(format, text);
}

static void stop(const char *format, const char *text) {
    printf(format, text);
    exit(1);
}

static trace miss(float *start, float *mins, float *maxs, float *end, void *skip, int mask) {
    static char surface[24];
    return (trace){.fraction = 1, .end = {end[0], end[1], end[2]}, .surface = surface, .entity = game->edicts};
}

static int nothing(void) { return 0; }
static int first_index(void) { return 1; }
static int word_count(void) { return 2; }
static const char *word(int index) { return index >= 0 && index < 2 ? words[index] : ""; }
static const char *rest(void) { return words[1]; }

static void run_frames(int count) {
    while (count--) {
        game->frame();
        Sleep(100);
    }
}

static void play(const char *path) {
    void *imports[44];
    for (int index = 0; index < 44; index++) imports[index] = nothing;
    imports[1] = print, imports[2] = print_to, imports[7] = stop, imports[12] = miss;
    imports[8] = imports[9] = imports[10] = first_index;
    imports[36] = get_cvar, imports[37] = imports[38] = set_cvar;
    imports[39] = word_count, imports[40] = word, imports[41] = rest;

    HMODULE library = LoadLibraryA(path);
    exports *(*entry)(void **) = library ? (void *)GetProcAddress(library, "GetGameAPI") : NULL;
    if (!entry) stop("%s is not a game library that this system can load\n", path);
    game = entry(imports);
    if (game->version != 3) stop("%s does not speak game API 3\n", path);
    game->init();
    game->spawn("empty", "{ \"classname\" \"worldspawn\" } { \"classname\" \"info_player_deathmatch\" }", "");
    run_frames(2);

    void *player = game->edicts + game->edict_size;
    char userinfo[1024] = "\\name\\Ann\\skin\\male/grunt\\ip\\127.0.0.1:27901";
    if (!game->connect(player, userinfo)) stop("the game refused a player: %s\n", userinfo);
    game->userinfo(player, userinfo);
    game->begin(player);
    run_frames(5);
    words[0] = "say", words[1] = "hello from Windows";
    game->command(player);
    run_frames(5);
    words[0] = "sv", words[1] = "status";
    game->server_command();
    game->disconnect(player);
    game->shutdown();
    FreeLibrary(library);
}

int main(int count, char **arguments) {
    if (count != 2) stop("%s\n", "Usage: host GAME.dll");
    const char *settings[][2] = {{"game", "jump"}, {"basedir", "."}, {"port", "27910"}, {"maxclients", "8"}};
    for (int index = 0; index < 4; index++) set_cvar(settings[index][0], settings[index][1]);
    play(arguments[1]);
    play(arguments[1]);
    return 0;
}
