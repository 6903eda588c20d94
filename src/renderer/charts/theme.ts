import { usePreferredDark } from '@vueuse/core'
import { shallowRef, watch } from 'vue'

const CLASS_COLOURS = 9
const tokens = ['surface', 'sunken', 'line', 'text', 'muted', 'accent', 'bad'] as const

/** Colours as "#rrggbb", since a canvas cannot read CSS variables. */
export type ChartTheme = Record<(typeof tokens)[number], string> & { classes: string[] }

export function channelsOf(colour: string): [number, number, number] {
  const value = parseInt(colour.slice(1, 7), 16)
  return [value >> 16, (value >> 8) & 255, value & 255]
}

const hex = (channel: number): string => Math.round(channel).toString(16).padStart(2, '0')

export function withAlpha(colour: string, alpha: number): string {
  return colour.slice(0, 7) + hex(255 * Math.max(0, Math.min(1, alpha)))
}

/** The colour that lies `share` of the way from one to the other. */
export function mix(from: string, to: string, share: number): string {
  const end = channelsOf(to)
  return `#${channelsOf(from)
    .map((channel, index) => hex(channel + share * (end[index] - channel)))
    .join('')}`
}

function readTheme(): ChartTheme {
  const probe = document.body.appendChild(document.createElement('span'))
  const read = (token: string): string => {
    probe.style.color = `var(--${token})`
    return `#${(getComputedStyle(probe).color.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number).map(hex).join('')}`
  }
  const named = Object.fromEntries(tokens.map((token) => [token, read(token)])) as Omit<ChartTheme, 'classes'>
  const classes = Array.from({ length: CLASS_COLOURS }, (_, index) => read(`class-${index}`))
  probe.remove()
  return { ...named, classes }
}

/** Reactive: a chart's configuration that reads it follows the system's light or dark. */
export const theme = shallowRef(readTheme())
watch(usePreferredDark(), () => (theme.value = readTheme()))
