import { expect, test } from 'vitest'
import type { ModelSummary } from '#contract/models'
import { useColumnRenames } from '../state/column-renames'
import { elapse } from '../testing/bridge'
import { openLibrary } from '../testing/library'
import { useViewChoices } from './use-view-choices'

/** Opens a dataset whose picture was last drawn on the formula "area" and the column "width". */
async function openWithAxes() {
  const { iris, state, fitted, finishFit } = await openLibrary({
    'views-1': { axes: { x: 'area', y: 'width' } }
  })
  const fit = await fitted()
  const rename = (from: string, to: string) =>
    useColumnRenames(iris).recordDuring([{ from, to }], async () => null)
  async function refitOn(...names: string[]) {
    void fit.run()
    await finishFit({ features: names.map((name) => ({ name })) } as Partial<ModelSummary>)
  }
  await refitOn('area', 'width')
  return { iris, state, rename, refitOn }
}

test('an axis follows a renamed formula once the model on show has the new name, and back after an undo', async () => {
  const { iris, state, rename, refitOn } = await openWithAxes()
  const choices = useViewChoices(iris)
  await elapse()

  await rename('area', 'surface')
  await elapse()
  expect(choices.chosen.axes).toEqual({ x: 'area', y: 'width' })

  await refitOn('surface', 'width')
  expect(choices.chosen.axes).toEqual({ x: 'surface', y: 'width' })
  expect(state['views-1']).toMatchObject({ axes: { x: 'surface' } })

  await rename('surface', 'area')
  await refitOn('area', 'width')
  expect(choices.chosen.axes).toEqual({ x: 'area', y: 'width' })
})

test('remembered axes follow a formula that was renamed before the picture was first shown', async () => {
  const { iris, state, rename, refitOn } = await openWithAxes()
  await rename('area', 'surface')
  await refitOn('surface', 'width')
  const choices = useViewChoices(iris)
  await elapse()
  expect(choices.chosen.axes).toEqual({ x: 'surface', y: 'width' })
  expect(state['views-1']).toMatchObject({ axes: { x: 'surface' } })
})
