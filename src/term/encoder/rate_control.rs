//! Sets lambda, the squared error that one byte is worth.
//!
//! Lambda is adjusted from frame to frame to reach the requested quality, and is raised at once when
//! a frame would exceed its budget.

use super::Quality;
use super::appearance::psnr;
use super::plan::WritePlan;

/// The range of the lambda that the quality target sets. Above it, faint stars would leave trails.
const MIN_QUALITY_LAMBDA: f32 = 0.004;
const MAX_QUALITY_LAMBDA: f32 = 2.15;
/// The upper limit for [`Quality::Rough`], which puts up with those trails.
const MAX_ROUGH_LAMBDA: f32 = 7.0;
const INITIAL_QUALITY_LAMBDA: f32 = 0.1;
/// The highest lambda that a tight budget can force.
const MAX_BUDGET_LAMBDA: f32 = 3e4;

/// The lambdas that the quality target and the byte budget call for. The larger one is used.
pub(super) struct RateControl {
    quality_lambda: f32,
    budget_lambda: f32,
}

impl Default for RateControl {
    fn default() -> Self {
        Self { quality_lambda: INITIAL_QUALITY_LAMBDA, budget_lambda: 0.0 }
    }
}

impl RateControl {
    pub(super) fn lambda(&self) -> f32 {
        self.quality_lambda.max(self.budget_lambda)
    }

    /// Searches for a plan that fits in `max_bytes` without leaving much of a tight budget unused.
    /// The size can drop abruptly as lambda rises, so lambda is bracketed instead of predicted.
    pub(super) fn plan_within_budget(
        &mut self,
        max_bytes: usize,
        plan_with: impl Fn(f32) -> WritePlan,
    ) -> WritePlan {
        /// The fraction of the budget that the search aims for.
        const TARGET_FILL: f32 = 0.9;
        /// A plan that is no more than this fraction of the aim wastes the budget.
        const MIN_FILL: f32 = 0.7;
        /// After this many attempts, any plan that fits is accepted.
        const MAX_ATTEMPTS: u8 = 3;
        // The lowest lambda that fitted, with its plan.
        let mut fit = None::<(f32, WritePlan)>;
        // The highest lambda that did not fit, with the size of its plan.
        let mut overflow = None::<(f32, usize)>;
        let (aim, mut attempts) = (TARGET_FILL * max_bytes.max(1) as f32, 0);
        loop {
            let lambda = self.lambda();
            let plan = plan_with(lambda);
            let fill = plan.bytes as f32 / aim;
            let is_good = match plan.bytes <= max_bytes {
                true => fill > MIN_FILL || lambda == self.quality_lambda,
                // No higher lambda is left to try.
                false => lambda == MAX_BUDGET_LAMBDA,
            };
            match plan.bytes <= max_bytes || lambda == MAX_BUDGET_LAMBDA {
                true => fit = Some((lambda, plan)),
                false => overflow = Some((lambda, plan.bytes)),
            }
            attempts += 1;
            self.budget_lambda = MAX_BUDGET_LAMBDA.min(match (&fit, overflow) {
                (Some((high, plan)), Some((low, overflow_bytes)))
                    if plan.bytes < overflow_bytes =>
                {
                    let fraction = (aim - plan.bytes as f32) / (overflow_bytes - plan.bytes) as f32;
                    high * (low / high).powf(fraction.max(0.0))
                }
                (Some(_), _) => lambda * fill.max(0.1).sqrt(),
                (None, _) => lambda * fill.min(30.0).sqrt() * f32::from(attempts),
            });
            if let Some((_, plan)) = fit.take_if(|_| is_good || attempts >= MAX_ATTEMPTS) {
                return plan;
            }
        }
    }

    /// Moves lambda towards the value that gives `quality`. `error` is the last frame's mean error.
    pub(super) fn update_quality_lambda(&mut self, error: f32, quality: Quality) {
        /// Each frame, lambda is multiplied by this power of the ratio of target error to error.
        const GAIN: f32 = 0.4;
        /// The limits on the difference from the target that one frame reacts to.
        const MAX_SHORTFALL_DB: f32 = 6.0;
        const MAX_SURPLUS_DB: f32 = 1.0;
        let (target_psnr, max_lambda) = match quality {
            Quality::Fine => (46.0, MAX_QUALITY_LAMBDA),
            Quality::Lean => (37.0, MAX_QUALITY_LAMBDA),
            Quality::Rough => (33.0, MAX_ROUGH_LAMBDA),
        };
        let surplus = (psnr(error) - target_psnr).clamp(-MAX_SHORTFALL_DB, MAX_SURPLUS_DB);
        let ratio = 10_f32.powf(GAIN * surplus / 10.0);
        self.quality_lambda = (self.quality_lambda * ratio).clamp(MIN_QUALITY_LAMBDA, max_lambda);
    }
}
