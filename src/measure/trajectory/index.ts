export { BEHAVIOURS, type Behaviour } from "../../audit/behaviour.ts";
export {
  DEFAULT_TRAJECTORY_MODEL,
  type TrajectoryEvidence,
  type TrajectoryModel,
  type Transition,
  trajectoryEvidence,
} from "./model.ts";
export { behaviourOfCall } from "./states.ts";
export { loadTrajectoryModel } from "./store.ts";
export { trainTrajectoryModel } from "./train.ts";
