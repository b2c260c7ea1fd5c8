//! How each role does its job. The text is the journey skill's, so an agent reads the same brief however it is started.

use crate::{Role, Seat};

macro_rules! brief {
    ($role:literal) => {
        include_str!(concat!("../../../skills/bearing-journey/references/roles/", $role, ".md"))
    };
}

impl Seat {
    /// Markdown, under a title. The Scribe's and the Plan Integrator's jobs are commands that the Router runs.
    pub fn brief(self) -> &'static str {
        match self {
            Self::Router | Self::Scribe | Self::PlanIntegrator => brief!("router"),
            Self::Explorer => brief!("explorer"),
            Self::Crewmate => brief!("crewmate"),
            Self::SystemsModeler => brief!("systems-modeler"),
            Self::IntegrationEngineer => brief!("integration-engineer"),
            Self::PlanReviewer => brief!("plan-reviewer"),
            Self::TestEngineer => brief!("test-engineer"),
            Self::ParkRanger => brief!("park-ranger"),
            Self::Surveyor => brief!("surveyor"),
            Self::Grader => brief!("grader"),
        }
    }
}

impl Role {
    pub fn brief(self) -> &'static str {
        Seat::from(self).brief()
    }
}
