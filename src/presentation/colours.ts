// Colours as "#rrggbb", for the window's canvases and the report.

export function channelsOf(colour: string): number[] {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16))
}

export function colourOf(channels: number[]): string {
  return `#${channels.map((channel) => Math.round(channel).toString(16).padStart(2, '0')).join('')}`
}

export function withAlpha(colour: string, alpha: number): string {
  return colourOf([...channelsOf(colour), 255 * Math.max(0, Math.min(1, alpha))])
}

/** The colour that lies `share` of the way from one to the other. */
export function mix(from: string, to: string, share: number): string {
  const end = channelsOf(to)
  return colourOf(channelsOf(from).map((channel, index) => channel + share * (end[index] - channel)))
}
