//! Cvars, command arguments and the server's console.

use std::ffi::CStr;
use std::ptr::NonNull;

use super::Engine;
use crate::abi;
use crate::constants::{CvarFlags, PrintLevel};
use crate::text::{self, CText, MAX_PRINT};

/// A name that sorts before every other.
const FIRST_CVAR: &CStr = c"!q2jump";

/// A console variable. The engine never frees one.
#[derive(Clone, Copy, Debug)]
pub struct Cvar(NonNull<abi::Cvar>);

impl Cvar {
    /// The current value as a number; 0 if it is not one.
    pub fn number(self) -> f32 {
        // SAFETY: a cvar's address is stable, and only this thread changes it.
        unsafe { self.0.as_ref().value }
    }

    /// A copy of the current value, since the engine frees the text on a change.
    pub fn text(self) -> Vec<u8> {
        // SAFETY: as in `number`.
        unsafe { text::borrow(self.0.as_ref().string) }.to_vec()
    }
}

impl abi::Import {
    /// A cvar, if it exists. It is neither made nor changed.
    ///
    /// Without a default, most engines only look a name up, but Yamagi 8.70 then finds nothing. With a default it would
    /// make the cvar, or overwrite its default. Its list is sorted, so we make one cvar that comes first and walk on.
    ///
    /// # Safety
    /// The table is a live engine's, and this is its thread.
    pub unsafe fn find_cvar(&self, name: &[u8]) -> Option<Cvar> {
        let terminated = CText::<64>::new(name);
        // SAFETY: the engine copies what it keeps, and its list of cvars ends in a null pointer.
        unsafe {
            let found = NonNull::new((self.cvar)(terminated.as_ptr(), std::ptr::null(), 0)).or_else(|| {
                let first = NonNull::new((self.cvar)(FIRST_CVAR.as_ptr(), c"".as_ptr(), 0));
                std::iter::successors(first, |cvar| NonNull::new(cvar.as_ref().next))
                    .find(|cvar| text::borrow(cvar.as_ref().name) == name)
            });
            found.map(Cvar)
        }
    }
}

impl Engine {
    /// A cvar, made with `default` if it is new. `None` if the engine refuses the name or value.
    pub fn declare_cvar(&mut self, name: &str, default: &str, flags: CvarFlags) -> Option<Cvar> {
        let (name, default) = (CText::<64>::new(name.as_bytes()), CText::<256>::new(default.as_bytes()));
        // SAFETY: the engine copies both strings.
        NonNull::new(unsafe { (self.import.cvar)(name.as_ptr(), default.as_ptr(), flags.bits()) }).map(Cvar)
    }

    /// A cvar, if it exists.
    pub fn cvar(&self, name: &str) -> Option<Cvar> {
        // SAFETY: an `Engine` holds a live table, and stays on the engine's thread.
        unsafe { self.import.find_cvar(name.as_bytes()) }
    }

    /// A cvar that the engine makes itself, if it has one of that name. The engine searches a long list for a name,
    /// and this does so only once.
    pub fn builtin_cvar(&self, name: &'static str) -> Option<Cvar> {
        let mut known = self.builtin_cvars.borrow_mut();
        if let Some(&(_, cvar)) = known.iter().find(|(known, _)| *known == name) {
            return cvar;
        }
        let cvar = self.cvar(name);
        known.push((name, cvar));
        cvar
    }

    /// A [built-in cvar](Self::builtin_cvar) of Q2PRO or R1Q2. A config may set it on Yamagi too, where it means nothing.
    pub fn extension_cvar(&self, name: &'static str) -> Option<Cvar> {
        self.builtin_cvar(name).filter(|_| !self.features.is_empty())
    }

    /// Sets a cvar at once, even a latched or protected one.
    pub fn force_cvar(&mut self, name: &str, value: &[u8]) {
        let (name, value) = (CText::<64>::new(name.as_bytes()), CText::<1024>::new(value));
        // SAFETY: the engine copies both strings.
        unsafe { (self.import.cvar_forceset)(name.as_ptr(), value.as_ptr()) };
    }

    /// The words of the command being run, its name first.
    pub fn arguments(&self) -> Vec<Vec<u8>> {
        // SAFETY: each word is copied before the next import.
        unsafe { (0..(self.import.argc)()).map(|index| text::borrow((self.import.argv)(index)).to_vec()).collect() }
    }

    /// All that follows the command's name, as typed, quotes included.
    pub fn argument_text(&self) -> Vec<u8> {
        // SAFETY: the text is copied at once.
        unsafe { text::borrow((self.import.args)()) }.to_vec()
    }

    /// Has the server's console run `command` with these arguments, after this frame. Each argument stays one word:
    /// false, and nothing runs, if one holds a quote, a `$`, a `;` or a control byte, or the line is too long.
    pub fn run_console_command(&mut self, command: &'static str, arguments: &[&[u8]]) -> bool {
        let Some(line) = console_line(command, arguments) else { return false };
        // SAFETY: the engine copies the text.
        unsafe { (self.import.add_command_string)(CText::<1024>::new(&line).as_ptr()) };
        true
    }

    /// Prints to the server's console, or to whoever asked through rcon.
    pub fn print_to_console(&self, text: &[u8]) {
        for piece in text.chunks(MAX_PRINT) {
            let piece = CText::<1024>::new(piece);
            // SAFETY: the format takes exactly one string; a null entity means the console.
            unsafe {
                (self.import.cprintf)(std::ptr::null_mut(), PrintLevel::High as i32, c"%s".as_ptr(), piece.as_ptr())
            };
        }
    }
}

fn console_line(command: &str, arguments: &[&[u8]]) -> Option<Vec<u8>> {
    let mut line = command.as_bytes().to_vec();
    for argument in arguments {
        if argument.iter().any(|byte| byte.is_ascii_control() || b"\"$;".contains(byte)) {
            return None;
        }
        line.extend([b" \"", *argument, b"\""].concat());
    }
    line.push(b'\n');
    (line.len() <= MAX_PRINT).then_some(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_cannot_become_a_command() {
        assert_eq!(console_line("gamemap", &[b"a b#1"]).unwrap(), b"gamemap \"a b#1\"\n");
        for hostile in [&b"a\";quit"[..], b"a\nquit", b"a;quit", b"$rcon_password", &[b'x'; 2000]] {
            assert_eq!(console_line("gamemap", &[hostile]), None);
        }
    }
}
