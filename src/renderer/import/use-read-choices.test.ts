import { expect, test } from 'vitest'
import { useReadChoices } from './use-read-choices'

test('choices add up, and every step can be undone, a reset too', () => {
  const { options, canUndo, change, reset, undo } = useReadChoices()
  change({ separator: ';' })
  change({ decimalMark: ',' })
  reset()
  expect(options.value).toEqual({})
  const undone = () => (undo(), options.value)
  expect([undone(), undone(), undone()]).toEqual([
    { separator: ';', decimalMark: ',' },
    { separator: ';' },
    {}
  ])
  expect(canUndo.value).toBe(false)
})
