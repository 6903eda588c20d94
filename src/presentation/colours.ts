// Arithmetic on colours that are written as "#rrggbb", for the window's canvases and the report.

/** Returns the red, green and blue of a colour, each from 0 to 255. */
export function parseColour(colour: string): number[] {
  return [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16))
}

/** Writes three channels as "#rrggbb", or four as "#rrggbbaa". */
export function formatColour(channels: number[]): string {
  const digits = channels.map((channel) => Math.round(channel).toString(16).padStart(2, '0'))
  return `#${digits.join('')}`
}

/** Adds an opacity from 0 to 1 to a colour. */
export function withAlpha(colour: string, alpha: number): string {
  return formatColour([...parseColour(colour), 255 * Math.max(0, Math.min(1, alpha))])
}

/** Returns the colour that lies `share` of the way from one colour to the other. */
export function mix(from: string, to: string, share: number): string {
  const end = parseColour(to)
  return formatColour(parseColour(from).map((channel, index) => channel + share * (end[index] - channel)))
}
