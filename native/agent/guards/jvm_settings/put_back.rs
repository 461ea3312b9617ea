//! The settings that the JUnit extension puts back after a test. It is told who is about to change one.

use ares_jvm::jdk;
use ares_policy::Request;
use ares_policy::rules::jvm_settings::Setting;

use crate::guards::Call;
use crate::hooks::Outcome;
use crate::runs::NO_RUN;
use crate::watch::Topic::JvmSettings;

/// In the order of the shim's `Setting`.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Streams,
    Properties,
    Locale,
    TimeZone,
    Logging,
    UncaughtExceptions,
    Network,
    Tls,
    SecurityProviders,
}

impl Kind {
    /// A static initialiser runs once, so its change stays for the later tests. Honest programs set these there.
    fn suits_initialisers(self) -> bool {
        matches!(self, Self::Streams | Self::Properties | Self::Locale | Self::TimeZone | Self::Logging)
    }
}

/// Judges a change of `setting`, if it is one that a policy guards, and announces it.
pub(super) fn change(call: &Call<'_>, kind: Kind, setting: Option<Setting>) -> Outcome {
    let (callers, keeper) = (call.callers(), call.runs.settings_keeper(call.env));
    let request = setting.filter(|_| call.is_watched(JvmSettings)).map(Request::Setting);
    let is_in_test = keeper.is_some() && callers.making_sandbox()?.is_some();
    let run = if is_in_test { call.runs.account(call.env) } else { NO_RUN };
    let stays = run == NO_RUN || callers.is_in_supervised_initialiser();
    if let Some(request) = request
        && !callers.is_jdks_own_setting()?
    {
        let needs_no_rule = run != NO_RUN && (!stays || kind.suits_initialisers());
        let instead = needs_no_rule.then_some(Request::Setting(Setting::PutBack));
        call.enforcer.check_unless(&call.stack, &request, instead.as_ref())?;
    }
    let Some(keeper) = keeper else { return Ok(()) };
    let told = jdk::notify(&keeper, "changing", [kind as i32, if stays { NO_RUN } else { run }]);
    // A change that the extension has not heard of, as on a full stack, would stay.
    if stays { Ok(()) } else { Ok(told?) }
}
