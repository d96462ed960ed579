//! disparity: connected districts of equal population.

mod answer;
mod generate;
mod map;
mod solve;

use super::{Family, Input, Problem, Task};
use crate::Fault;
use crate::search::{Goal, Parameter};

pub(crate) struct Disparity;

impl Task for Disparity {
    fn name(&self) -> &'static str {
        "disparity"
    }

    fn goal(&self) -> Goal {
        Goal::Min
    }

    fn read(&self, _input: &Input) -> Result<Box<dyn Problem>, Fault> {
        Err(Fault::new("disparity inputs cannot be read yet"))
    }

    fn parameters(&self) -> &'static [Parameter] {
        solve::PARAMETERS
    }

    fn families(&self) -> &'static [Family] {
        generate::FAMILIES
    }
}
