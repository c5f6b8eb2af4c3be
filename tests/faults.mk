# Tests of the planner, the sampler and the frame, with and without faults.
