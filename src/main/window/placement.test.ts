import { expect, test } from 'vitest'
import { placeWindow } from './placement'

const large = { x: 0, y: 0, width: 1920, height: 1040 }
/** What 1080p at 150% leaves above Windows' taskbar. */
const laptop = { x: 0, y: 0, width: 1280, height: 672 }

test('neither the window nor its least size is larger than the screen', () => {
  expect(placeWindow(null, large, [large])).toEqual({
    width: 1440,
    height: 900,
    minWidth: 1100,
    minHeight: 700
  })
  expect(placeWindow(null, laptop, [laptop])).toEqual({
    width: 1280,
    height: 672,
    minWidth: 1100,
    minHeight: 672
  })
  expect(placeWindow(null, large, [large, laptop])).toMatchObject({ height: 900, minHeight: 672 })
})

test('a window from a screen that is gone comes back into view', () => {
  const last = { x: 2000, y: -50, width: 1200, height: 900 }
  expect(placeWindow(last, laptop, [laptop])).toMatchObject({ x: 80, y: 0, width: 1200, height: 672 })
})
