use jump_course::Route;
use jump_host::Input;

/// The keys for each command of a route, to be held for [`Route::MSEC`].
pub fn route_inputs(route: &Route) -> impl Iterator<Item = Input> {
    route.steps().iter().map(|step| {
        let keys = Input { forward: step.forward, side: step.side, ..Input::IDLE }.looking(step.pitch, step.yaw);
        if step.jump { keys.jumping() } else { keys }
    })
}
