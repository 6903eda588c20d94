import { usePreferredDark } from '@vueuse/core'
import { shallowRef, watch } from 'vue'
import { formatColour } from '#presentation/colours'

const CLASS_COLOURS = 9
const tokens = ['surface', 'sunken', 'line', 'text', 'muted', 'accent', 'bad'] as const

/** The style sheet's colours as "#rrggbb", since a canvas cannot read CSS variables. */
export type ChartTheme = Record<(typeof tokens)[number], string> & { classes: string[] }

function readTheme(): ChartTheme {
  const probe = document.body.appendChild(document.createElement('span'))
  const read = (token: string): string => {
    probe.style.color = `var(--${token})`
    // The browser gives a computed colour as "rgb(r, g, b)".
    const channels = getComputedStyle(probe).color.match(/[\d.]+/g) ?? []
    return formatColour(channels.slice(0, 3).map(Number))
  }
  const named = Object.fromEntries(tokens.map((token) => [token, read(token)])) as Omit<ChartTheme, 'classes'>
  const classes = Array.from({ length: CLASS_COLOURS }, (_, index) => read(`class-${index}`))
  probe.remove()
  return { ...named, classes }
}

/**
 * The current colours. The ref is reactive, so a chart configuration that reads it follows the system's light or dark
 * mode.
 */
export const theme = shallowRef(readTheme())
watch(usePreferredDark(), () => {
  theme.value = readTheme()
})
