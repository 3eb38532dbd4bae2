//! The process's resource limits on memory, which `ulimit -v` and `ulimit -d` set. See getrlimit(2).

use std::sync::LazyLock;

use rustix::process::{Resource, getrlimit};

/// The bytes that the limits leave for the heap, if there is a limit.
pub(super) fn allowance() -> Option<u64> {
    // Measured once, so that a job's own arrays do not count against it twice.
    static TAKEN: LazyLock<Taken> =
        LazyLock::new(|| Taken::parse(&std::fs::read_to_string("/proc/self/maps").unwrap_or_default()));
    let address_space = getrlimit(Resource::As).current.map(|limit| limit.saturating_sub(TAKEN.address_space));
    let data = getrlimit(Resource::Data).current.map(|limit| limit.saturating_sub(TAKEN.data));
    address_space.into_iter().chain(data).min()
}

/// What libraries, stacks and a host such as Python take of each limit. It is zero where the system does not say.
#[derive(Debug, PartialEq)]
struct Taken {
    address_space: u64,
    data: u64,
}

impl Taken {
    /// Reads lines that start `FROM-TO PERMISSIONS`.
    fn parse(maps: &str) -> Self {
        let (mut address_space, mut data, mut heap) = (0, 0, 0);
        for (size, is_data) in maps.lines().filter_map(mapping) {
            address_space += size;
            if is_data {
                data += size;
                // Allocators reserve their heap far ahead of its use, so the largest mapping counts as free.
                heap = heap.max(size);
            }
        }
        Self { address_space: address_space - heap, data: data - heap }
    }
}

/// The size of a mapping, and whether it is private and writable, as the limit on data counts it.
fn mapping(line: &str) -> Option<(u64, bool)> {
    let (range, rest) = line.split_once(' ')?;
    let (from, to) = range.split_once('-')?;
    let size = u64::from_str_radix(to, 16).ok()?.checked_sub(u64::from_str_radix(from, 16).ok()?)?;
    Some((size, rest.starts_with("rw-p")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_mapped_but_the_heap_is_taken() {
        let maps =
            "1000-4000 r-xp 0 fe:00 7 /lib/a.so\n4000-5000 rw-p 0 fe:00 7 /lib/a.so\n10000-90000 rw-p 0 00:00 0\n";
        assert_eq!(Taken::parse(maps), Taken { address_space: 0x4000, data: 0x1000 });
        assert_eq!(Taken::parse(""), Taken { address_space: 0, data: 0 });
    }
}
