// Package host asks the machine about the things that bear on a recording.
package host

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// FileSystem describes where a path is stored.
type FileSystem struct {
	Name string
	// Network says that mapped writes may be slow, or lost with the node.
	Network bool
	NoExec  bool
	NoSUID  bool
	// Free is the number of bytes that an ordinary user may still write.
	Free uint64
}

// FileSystemOf describes the file system that holds path.
func FileSystemOf(path string) (FileSystem, error) {
	var stat unix.Statfs_t
	if err := unix.Statfs(path, &stat); err != nil {
		return FileSystem{}, err
	}
	name, network := fileSystemKind(uint32(stat.Type))
	return FileSystem{
		Name: name, Network: network, Free: stat.Bavail * uint64(stat.Bsize),
		NoExec: stat.Flags&unix.ST_NOEXEC != 0, NoSUID: stat.Flags&unix.ST_NOSUID != 0,
	}, nil
}

func fileSystemKind(magic uint32) (name string, network bool) {
	remote := map[uint32]string{
		unix.NFS_SUPER_MAGIC: "NFS", unix.CIFS_SUPER_MAGIC: "CIFS", unix.SMB_SUPER_MAGIC: "SMB",
		unix.SMB2_SUPER_MAGIC: "SMB", unix.CEPH_SUPER_MAGIC: "Ceph", unix.V9FS_MAGIC: "9p",
		unix.FUSE_SUPER_MAGIC: "FUSE", unix.AFS_SUPER_MAGIC: "AFS", unix.AFS_FS_MAGIC: "AFS",
		unix.OCFS2_SUPER_MAGIC: "OCFS2", 0x01161970: "GFS2", 0x0bd00bd0: "Lustre", 0x47504653: "GPFS",
		0x19830326: "BeeGFS", 0xaad7aaea: "PanFS", 0x20030528: "OrangeFS", 0x18031977: "WekaFS",
		0x786f4256: "vboxsf",
	}
	local := map[uint32]string{
		unix.EXT4_SUPER_MAGIC: "ext4", unix.XFS_SUPER_MAGIC: "XFS", unix.BTRFS_SUPER_MAGIC: "Btrfs",
		unix.TMPFS_MAGIC: "tmpfs", unix.OVERLAYFS_SUPER_MAGIC: "overlayfs", unix.F2FS_SUPER_MAGIC: "F2FS",
		0x2fc12fc1: "ZFS",
	}
	if name, ok := remote[magic]; ok {
		return name, true
	}
	if name, ok := local[magic]; ok {
		return name, false
	}
	return fmt.Sprintf("type %#x", magic), false
}
