//! All reliable output to clients. It is queued here and leaves at the end of a frame, as fast as is safe.

mod pacer;
mod print;
mod recorder;
mod table;
mod text;

use std::collections::VecDeque;
use std::rc::Rc;

use jump_ffi::{Message, PrintLevel, Slot, cs};
use jump_hud::PrivateStrings;
pub use table::{FIRST_PAGE, Table, page_at, wrap};
pub use text::{one_line, spell_duration};

use crate::game::Game;
use pacer::Pacer;
pub use recorder::show_to_recorder;

/// Text beyond this, waiting for one client, is dropped.
const MAX_QUEUED_BYTES: usize = 24 * 1024;
const DROPPED_NOTICE: &[u8] = b"(Some text was left out: it came faster than it can be sent.)\n";

/// What one client has yet to be sent.
#[derive(Default)]
pub struct Output {
    /// The client's own configstrings.
    pub strings: PrivateStrings,
    status_bar: Latest,
    layout: Latest,
    queue: VecDeque<(Kind, Rc<[u8]>)>,
    queued_bytes: usize,
    dropped_text: bool,
    pacer: Pacer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Print(PrintLevel),
    Center,
    Stuff,
}

/// A value of which only the newest matters.
#[derive(Default)]
struct Latest {
    sent: Rc<[u8]>,
    unsent: Option<Rc<[u8]>>,
}

impl Latest {
    fn set(&mut self, value: &[u8]) {
        self.unsent = (*self.sent != *value).then(|| value.into());
    }

    /// False if the value is still waiting.
    fn flush(&mut self, send: impl FnOnce(&[u8]) -> bool) -> bool {
        if let Some(sent) = self.unsent.take_if(|value| send(value)) {
            self.sent = sent;
        }
        self.unsent.is_none()
    }
}

impl Output {
    /// Sends a status bar, if it is not the one that the client has.
    pub fn set_status_bar(&mut self, bar: &[u8]) {
        self.status_bar.set(bar);
    }

    /// Sends a layout, if it is not the one that the client has.
    pub fn set_layout(&mut self, layout: &[u8]) {
        self.layout.set(layout);
    }

    /// Whether the client has been sent the newest layout.
    pub fn has_sent_layout(&self) -> bool {
        self.layout.unsent.is_none()
    }

    /// Whether prints, a layout or a status bar are waiting.
    pub fn has_unsent_text(&self) -> bool {
        !self.queue.is_empty() || self.layout.unsent.is_some() || self.status_bar.unsent.is_some()
    }

    /// Forgets the text that is waiting, so that what follows goes out first.
    pub(crate) fn discard_prints(&mut self) {
        self.queue.clear();
        (self.queued_bytes, self.dropped_text) = (0, false);
    }

    /// The client is alive, so it is acknowledging what it was sent.
    pub(crate) fn heard_from(&mut self) {
        self.pacer.heard_from();
    }

    /// The client has loaded a map, and with that forgotten all but its prints. It has the map's `status_bar`.
    pub(crate) fn restart(&mut self, status_bar: &[u8]) {
        *self = Self { queue: std::mem::take(&mut self.queue), queued_bytes: self.queued_bytes, ..Self::default() };
        self.status_bar.sent = status_bar.into();
    }

    fn queue(&mut self, kind: Kind, text: impl Into<Rc<[u8]>>) {
        let text = text.into();
        if self.queued_bytes + text.len() > MAX_QUEUED_BYTES {
            self.dropped_text = true;
        } else {
            self.queued_bytes += text.len();
            self.queue.push_back((kind, text));
        }
    }
}

/// Sends a client what there is room for. Something big holds back all behind it, or it might never get its turn.
pub(crate) fn flush(game: &mut Game, slot: Slot) {
    recorder::repeat_status_lines(game, slot);
    let (engine, output) = (&mut game.engine, &mut game.players[slot].output);
    let mut allowance = output.pacer.begin_frame(engine.ping(slot), engine.take_reliable_bytes(slot));
    let mut send = |message: Message<'_>| {
        let fits = allowance.spend(message.wire_size());
        if fits {
            engine.unicast_reliable(slot, message);
        }
        fits
    };
    if output.strings.flush_erasures(|index| send(Message::ConfigString(index, b"")))
        && output.status_bar.flush(|bar| send(Message::ConfigString(cs::STATUS_BAR, bar)))
        && output.layout.flush(|layout| send(Message::Layout(layout)))
    {
        output.strings.flush(|index, value| send(Message::ConfigString(index, value)));
        while let Some((kind, text)) = output.queue.front() {
            let message = match *kind {
                Kind::Print(level) => Message::Print(level, text),
                Kind::Center => Message::CenterPrint(text),
                Kind::Stuff => Message::Stuff(text),
            };
            if !send(message) {
                break;
            }
            output.queued_bytes -= text.len();
            output.queue.pop_front();
        }
    }
    output.pacer.record(engine.take_reliable_bytes(slot));
    if output.queue.is_empty() && std::mem::take(&mut output.dropped_text) {
        output.queue(Kind::Print(PrintLevel::High), DROPPED_NOTICE);
    }
}
