import type { ActiveElement, ChartOptions } from 'chart.js'

/** The chart options that make a bar or a cell open something. */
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
