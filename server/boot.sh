#!/usr/bin/env bash
# Makes a new instance of Amazon Linux 2023 into the stack's ClickHouse server. The stack sets these:
: "${AWS_DEFAULT_REGION:?}" "${VOLUME_ID:?}" "${CLICKHOUSE_VERSION:?}" "${WRITER_SECRET:?}" "${READER_SECRET:?}"
set -euo pipefail

data=/var/lib/clickhouse
device=/dev/disk/by-id/nvme-Amazon_Elastic_Block_Store_${VOLUME_ID/-/}

patiently() {
  for _ in $(seq 60); do
    "$@" && return
    sleep 10
  done
  return 1
}

# The instance that this one replaces may still hold the volume.
instance=$(cat /var/lib/cloud/data/instance-id)
patiently aws ec2 attach-volume --volume-id "$VOLUME_ID" --instance-id "$instance" --device /dev/sdf
patiently test -b "$device"

# A volume is formatted only if blkid finds nothing at all on it, which it reports as 2.
found=0
blkid --probe "$device" || found=$?
if [ "$found" = 2 ]; then mkfs.xfs "$device"; fi
mkdir -p "$data"
echo "$device $data xfs defaults,noatime,nofail 0 2" >>/etc/fstab
mount "$data"
xfs_growfs "$data"

# Started without its volume, the server would pass for one that has lost everything.
mkdir -p /etc/systemd/system/clickhouse-server.service.d
printf '[Unit]\nRequiresMountsFor=%s\n' "$data" >/etc/systemd/system/clickhouse-server.service.d/volume.conf

patiently curl --fail --silent --show-error --output /etc/yum.repos.d/clickhouse.repo https://packages.clickhouse.com/rpm/clickhouse.repo
packages=()
for name in common-static server client; do packages+=("clickhouse-$name-$CLICKHOUSE_VERSION"); done
patiently dnf install --assumeyes "${packages[@]}"

secret() { aws secretsmanager get-secret-value --secret-id "$1" --query SecretString --output text; }
WRITER_PASSWORD=$(secret "$WRITER_SECRET") READER_PASSWORD=$(secret "$READER_SECRET") \
  bash "$(dirname "$0")/configure.sh" /etc/clickhouse-server
chown --recursive clickhouse:clickhouse /etc/clickhouse-server "$data"

systemctl daemon-reload
systemctl enable clickhouse-server
systemctl restart clickhouse-server
patiently curl --fail --silent http://127.0.0.1:8123/ping
