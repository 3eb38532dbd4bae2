//! The memory limit of Linux's control groups, which containers, systemd and Slurm set. See cgroups(7).

use std::fs;
use std::path::Path;

/// The least limit of this process's group and of the groups above it. `root` is the top of the file system.
pub(super) fn limit(root: &Path) -> Option<u64> {
    let read = |name| fs::read(root.join(name)).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let (groups, mounts) = (read("proc/self/cgroup")?, read("proc/self/mountinfo")?);
    mounts.lines().filter_map(Hierarchy::parse).filter_map(|hierarchy| hierarchy.limit(&groups, root)).min()
}

/// A mounted tree of groups that can limit memory.
struct Hierarchy<'a> {
    /// How `/proc/self/cgroup` names this tree.
    controller: &'a str,
    /// The file in each group that holds its limit.
    limit_file: &'a str,
    /// The group at the top of the mount. In a container it can be the container's own.
    top_group: &'a str,
    mount_point: &'a str,
}

impl<'a> Hierarchy<'a> {
    /// Reads a line of `mountinfo`: `ID PARENT DEVICE ROOT MOUNT-POINT ... - TYPE SOURCE OPTIONS`.
    fn parse(line: &'a str) -> Option<Self> {
        let (mount, file_system) = line.split_once(" - ")?;
        let (controller, limit_file) = match file_system.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => ("", "memory.max"),
            ["cgroup", _, options] if lists(options, "memory") => ("memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let mut paths = mount.split(' ').skip(3);
        Some(Self { controller, limit_file, top_group: paths.next()?, mount_point: paths.next()? })
    }

    /// `groups` has a line `ID:CONTROLLERS:GROUP` for each tree.
    fn limit(&self, groups: &str, root: &Path) -> Option<u64> {
        let mut memberships = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
        let (_, group) = memberships.find(|(controllers, _)| lists(controllers, self.controller))?;
        let below_top = Path::new(group).strip_prefix(self.top_group).unwrap_or(Path::new(""));
        let top = root.join(self.mount_point.trim_start_matches('/'));
        // A group without a limit has no such file, or the word `max` in it.
        let limit_of = |group| fs::read_to_string(top.join(group).join(self.limit_file)).ok()?.trim().parse().ok();
        below_top.ancestors().filter_map(limit_of).min()
    }
}

fn lists(names: &str, wanted: &str) -> bool {
    names.split(',').any(|name| name == wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_2: &str = "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw";

    fn limit_with(groups: &str, mounts: &str, limits: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let limits = limits.iter().map(|(name, text)| (format!("sys/fs/cgroup/{name}"), *text));
        for (name, text) in limits.chain([("proc/self/cgroup".into(), groups), ("proc/self/mountinfo".into(), mounts)])
        {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        limit(root.path())
    }

    #[test]
    fn the_least_limit_above_the_process_holds_and_no_other() {
        let limits = [
            ("slurm/memory.max", "900"),
            ("slurm/job/memory.max", "500"),
            ("slurm/job/step/memory.max", "max"),
            ("slurm/other/memory.max", "100"),
        ];
        assert_eq!(limit_with("0::/slurm/job/step", VERSION_2, &limits), Some(500));
        assert_eq!(limit_with("0::/user", VERSION_2, &limits), None);
        assert_eq!(limit_with("0::/", VERSION_2, &[("memory.max", "700")]), Some(700));
    }

    #[test]
    fn version_1_is_read_inside_a_container() {
        let mounts = "37 36 0:33 /docker/a /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu\n\
                      40 36 0:36 /docker/a /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory";
        let limits = [("memory/memory.limit_in_bytes", "800"), ("memory/job/memory.limit_in_bytes", "300")];
        assert_eq!(limit_with("5:cpu:/docker/a\n4:memory:/docker/a/job\n0::/", mounts, &limits), Some(300));
        assert_eq!(limit_with("5:cpu:/docker/a/job\n4:memory:/docker/a", mounts, &limits), Some(800));
    }
}
