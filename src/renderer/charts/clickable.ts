import type { ActiveElement, ChartOptions } from 'chart.js'

/** Returns chart options that call `open` with the index of a clicked bar or cell. */
export function clickOptions(open: (index: number) => void): Pick<ChartOptions, 'onClick' | 'onHover'> {
  return {
    onClick: (_, elements: ActiveElement[]) => {
      if (elements.length > 0) open(elements[0].index)
    },
    onHover: (_, elements, { canvas }) => {
      canvas.style.cursor = elements.length > 0 ? 'pointer' : ''
    }
  }
}
