/* The five printf-style imports. Stable Rust cannot define a variadic function. */
#include <stdarg.h>
#include <stdio.h>

void rig_on_bprint(int level, const char *text);
void rig_on_cprint(void *edict, int level, const char *text);
void rig_on_centerprint(void *edict, const char *text);
void rig_on_error(const char *text);

/* The sizes are Yamagi's, which truncates at them. */
#define FORMAT(size)                        \
    char text[size];                        \
    va_list arguments;                      \
    va_start(arguments, format);            \
    vsnprintf(text, size, format, arguments); \
    va_end(arguments)

void rig_bprintf(int level, const char *format, ...) { FORMAT(2048); rig_on_bprint(level, text); }
void rig_dprintf(const char *format, ...) { FORMAT(1024); rig_on_cprint(NULL, 0, text); }
void rig_cprintf(void *edict, int level, const char *format, ...) { FORMAT(1024); rig_on_cprint(edict, level, text); }
void rig_centerprintf(void *edict, const char *format, ...) { FORMAT(1024); rig_on_centerprint(edict, text); }
void rig_error(const char *format, ...) { FORMAT(1024); rig_on_error(text); }
