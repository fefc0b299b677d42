export function saveSvg(name: string, chart: SVGElement): void {
  // The serializer writes the namespace itself.
  chart.removeAttribute('xmlns');
  // XML cannot represent control characters, and a hostname may contain one.
  const svg = new XMLSerializer().serializeToString(chart).replace(/(?!\n)\p{Cc}/gu, '\ufffd');
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' })),
    download: `${name}.svg`,
  });
  link.click();
  URL.revokeObjectURL(link.href);
}
