"""Running a job: what reruns it, its checks and its locks."""
