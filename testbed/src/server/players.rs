//! What a virtual client can do.

use jump_ffi::UserCmd;
use jump_host::{Input, Link, Player, text};
use jump_rig_link::Call;
use jump_runs::Team;

use super::client::{Client, Flow, Stage};
use super::{PlayerId, Server};
use crate::profile::Sender;
use crate::{BoardRow, Finish, Profile};

/// Long enough to drop from a spawn point to the floor and come to rest.
pub(crate) const LANDING_MS: u32 = 500;

impl Server {
    /// Connects a player, joins a team by the `team` command, and waits until the player stands at the start.
    pub fn join(&mut self, name: &str, team: Team) -> PlayerId {
        let player = self.connect(name);
        self.command(player, &format!("team {}", team.as_str()));
        self.wait(LANDING_MS);
        player
    }

    /// Connects a player, who is on no team yet, and settles.
    pub fn connect(&mut self, name: &str) -> PlayerId {
        let address = format!("127.0.0.1:{}", 30_000 + self.clients.len() % 30_000);
        let player = self.try_connect(&Player::userinfo(name), &address);
        let player = player.unwrap_or_else(|reason| self.fail(&format!("{name} was refused: {reason}")));
        self.begin(player);
        self.frame();
        self.settle();
        player
    }

    /// Offers the game a client with any userinfo, said to come from `address:port`, in the lowest free slot.
    /// It is still loading: call [`Self::begin`]. The error is the game's reason for refusing. No time passes.
    pub fn try_connect(&mut self, userinfo: &str, address: &str) -> Result<PlayerId, String> {
        let slots: usize = self.cvar("maxclients").and_then(|count| count.parse().ok()).unwrap_or(1);
        let taken: Vec<_> = self.players().into_iter().map(|player| self.slot(player)).collect();
        let slot = (0..=u8::MAX).take(slots).find(|slot| !taken.contains(slot)).ok_or("Server is full.")?;
        self.clients.push(Client::new(slot, userinfo, address));
        let player = PlayerId(self.clients.len() - 1);
        self.announce(player).map(|()| player)
    }

    pub(super) fn announce(&mut self, player: PlayerId) -> Result<(), String> {
        let Client { slot, userinfo, address, .. } = &self.clients[player.0];
        self.call(Call::Connect { slot: *slot, userinfo: text::to_bytes(userinfo), address: address.clone() });
        self.clients[player.0].refusal.take().map_or(Ok(()), Err)
    }

    /// Has a client enter the map, or say again that it does. No time passes.
    pub fn begin(&mut self, player: PlayerId) {
        let client = &mut self.clients[player.0];
        if client.stage == Stage::Loading {
            client.inbox.configstrings.clone_from(&self.configstrings);
            client.reliable_waiting = 0;
            client.stage = Stage::Playing;
            client.script.clear();
            client.sender.restart(self.now);
        }
        self.call(Call::Begin(self.present_slot(player)));
    }

    /// Has a client leave. As on Yamagi, the game is not told of one that is still loading. No time passes.
    pub fn disconnect(&mut self, player: PlayerId) {
        let slot = self.present_slot(player);
        if std::mem::replace(&mut self.clients[player.0].stage, Stage::Gone) == Stage::Playing {
            self.call(Call::Disconnect(slot));
        }
    }

    /// Replaces a client's userinfo. No time passes.
    pub fn set_userinfo(&mut self, player: PlayerId, userinfo: &str) {
        userinfo.clone_into(&mut self.clients[player.0].userinfo);
        self.call(Call::Userinfo(self.present_slot(player), text::to_bytes(userinfo)));
    }

    /// Changes a player's name. No time passes.
    pub fn rename(&mut self, player: PlayerId, name: &str) {
        self.set_userinfo(player, &Player::userinfo(name));
    }

    /// Types a console command, lets a frame pass, settles, and returns the lines that the player was sent meanwhile.
    pub fn command(&mut self, player: PlayerId, line: &str) -> Vec<String> {
        let start = self.inbox(player).prints.len();
        self.send(player, line);
        self.frame();
        self.settle();
        self.inbox(player).lines_since(start)
    }

    /// Types a console command. No time passes, so several in a row are as if in one packet.
    pub fn send(&mut self, player: PlayerId, line: &str) {
        self.call(Call::Command(self.present_slot(player), text::to_bytes(line)));
    }

    /// Delivers one exact usercmd. No time passes.
    pub fn think(&mut self, player: PlayerId, command: UserCmd) {
        self.clients[player.0].last_command = command;
        self.call(Call::Think(self.present_slot(player), command));
    }

    /// Delivers exact usercmds of several players, in this order. No time passes.
    pub fn think_all(&mut self, commands: impl IntoIterator<Item = (PlayerId, UserCmd)>) {
        for (player, command) in commands {
            self.clients[player.0].last_command = command;
            self.batch.push(Call::Think(self.present_slot(player), command));
        }
        self.flush();
    }

    /// Delivers one extra command with these keys. No time passes.
    pub fn tap(&mut self, player: PlayerId, input: Input) {
        let command = self.make_command(player, input, self.clients[player.0].sender.profile.usual_msec());
        self.think(player, command);
    }

    /// Lets time pass until the player has sent one command, with these keys.
    pub fn step(&mut self, player: PlayerId, input: Input) {
        self.hold(player, input, 1);
    }

    /// Lets time pass while the player holds these keys for so many milliseconds of commands, rounded up.
    pub fn hold(&mut self, player: PlayerId, input: Input, ms: u32) {
        self.queue(player, input, ms);
        self.play_script(player);
    }

    /// Like [`Self::hold`], but only plans it, after what is planned already. This is how players move at once.
    pub fn queue(&mut self, player: PlayerId, input: Input, ms: u32) {
        let client = &mut self.clients[player.0];
        let commands = ms.div_ceil(client.sender.profile.usual_msec().max(1).into());
        client.script.extend((0..commands).map(|_| input));
    }

    /// Holds these keys from now on, whenever nothing is planned. No time passes.
    pub fn press(&mut self, player: PlayerId, input: Input) {
        self.clients[player.0].held = input;
    }

    /// Holds forward until the player's finish is announced, then lets go and settles.
    pub fn run_to_finish(&mut self, player: PlayerId) -> Finish {
        self.finish_with(player, Input::FORWARD)
    }

    /// Holds these keys until the player's finish is announced, then lets go and settles.
    pub fn finish_with(&mut self, player: PlayerId, input: Input) -> Finish {
        let (start, name) = (self.inbox(player).prints.len(), self.name(player));
        let mut finish = None;
        self.press(player, input);
        self.until("a finish", |server| {
            finish = server.inbox(player).lines_since(start).iter().find_map(|line| Finish::parse(line, &name));
            finish.is_some()
        });
        self.press(player, Input::IDLE);
        self.settle();
        finish.expect("until returns once there is one")
    }

    /// The first page of this map's board, as the first player sees it; a visitor asks if nobody is there.
    pub fn maptimes(&mut self) -> Vec<BoardRow> {
        let resident = self.players().first().copied();
        let asker = resident.unwrap_or_else(|| self.connect("visitor"));
        let lines = self.command(asker, "maptimes");
        if resident.is_none() {
            self.disconnect(asker);
        }
        BoardRow::parse_all(&lines)
    }

    /// Sets a player's frame rate, clock speed and jitter.
    pub fn set_link(&mut self, player: PlayerId, link: Link) {
        self.set_profile(player, link.into());
    }

    /// Has a player send commands as a real client does.
    pub fn set_profile(&mut self, player: PlayerId, profile: Profile) {
        let sender = &mut self.clients[player.0].sender;
        *sender = Sender::new(profile);
        sender.restart(self.now);
    }

    /// Lets so many milliseconds pass in which a player's window is minimised, so that they send ten commands a second.
    pub fn minimise(&mut self, player: PlayerId, ms: u32) {
        self.clients[player.0].sender.is_minimised = true;
        self.wait(ms);
        self.clients[player.0].sender.is_minimised = false;
    }

    /// Sets the ping that the game sees. Reliable data then waits a frame longer for each 100 ms.
    pub fn set_ping(&mut self, player: PlayerId, ms: u16) {
        self.clients[player.0].ping = ms;
        self.call(Call::Ping(self.present_slot(player), ms));
    }

    /// The player goes on making commands, but they pile up until [`Self::release`].
    pub fn withhold(&mut self, player: PlayerId) {
        self.clients[player.0].flow = Flow::Withheld(Vec::new());
    }

    /// The player makes no commands until [`Self::release`]. With [`Self::think`], the test then sends each itself.
    pub fn silence(&mut self, player: PlayerId) {
        self.clients[player.0].flow = Flow::NoneMade;
    }

    /// Delivers any withheld commands in one burst; the player then sends as usual. No time passes.
    pub fn release(&mut self, player: PlayerId) {
        let slot = self.present_slot(player);
        let client = &mut self.clients[player.0];
        match std::mem::replace(&mut client.flow, Flow::Sent) {
            Flow::Withheld(commands) => self.batch.extend(commands.into_iter().map(|cmd| Call::Think(slot, cmd))),
            Flow::NoneMade => client.sender.restart(self.now),
            Flow::Sent => {}
        }
        self.flush();
    }

    fn present_slot(&self, player: PlayerId) -> u8 {
        assert!(self.is_connected(player), "{} has left the server", self.describe(player));
        self.slot(player)
    }
}
