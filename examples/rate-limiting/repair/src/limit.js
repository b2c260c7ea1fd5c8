const counts = new Map();
let minute;

exports.allow = (client, now) => {
  if (minute !== Math.floor(now / 60_000)) counts.clear();
  minute = Math.floor(now / 60_000);
  counts.set(client, (counts.get(client) ?? 0) + 1);
  return counts.get(client) <= 100;
};
