//! Times whole processes.

use std::process::Command;
use std::time::Instant;

use ares_integration_tests::succeed;

/// The second's time against the first's. `is_turned` runs the second first.
pub fn compare(is_turned: bool, mut commands: [Command; 2]) -> f64 {
    let mut seconds = [0.0; 2];
    for index in if is_turned { [1, 0] } else { [0, 1] } {
        let start = Instant::now();
        succeed(&mut commands[index]);
        seconds[index] = start.elapsed().as_secs_f64();
    }
    seconds[1] / seconds[0]
}
