# Usage, in a mount namespace of its own: on-full-disk.sh FOLDER COMMAND...
# Runs the command while FOLDER is on a disk with no free block, then copies back what became of it.
set -eu
folder=$1
shift
mkdir -p "$folder" "$folder.disk"
mount -t tmpfs -o size=256k none "$folder.disk"
cp -a "$folder/." "$folder.disk"
mount --bind "$folder.disk" "$folder"
cat /dev/zero >"$folder/filler" 2>/dev/null || true

"$@" || true

rm "$folder/filler"
umount "$folder"
rm -r "$folder"
cp -a "$folder.disk" "$folder"
