import { expect, test } from 'vitest'
import { shallowRef } from 'vue'
import type { ChosenFile } from '#contract/app'
import type { ModelSummary } from '#contract/models'
import { firstSettings } from '../testing/library'
import { mount } from '../testing/mount'
import { createPredictChoices } from './use-predict-choices'
import { useRowsToScore } from './use-rows-to-score'

const modelOf = (feature: string, holdout = 0.2) =>
  ({
    versionId: 10,
    settings: { ...firstSettings, holdout },
    fittedTarget: { name: 'kind' },
    features: [{ name: feature }]
  }) as ModelSummary

function mountChoice() {
  const model = shallowRef(modelOf('width'))
  return { model, choice: mount(() => useRowsToScore(() => model.value, createPredictChoices())).state }
}

test('pairings outlast a change of model as far as it has their columns, but not a change of file', () => {
  const { model, choice } = mountChoice()
  choice.receive({ handle: 'a', name: 'a.csv' } as ChosenFile)
  choice.pair(['width', 'kind'].map((name) => ({ name, column: name.toUpperCase() })))
  model.value = modelOf('length')
  expect(choice.mapping).toEqual([{ name: 'kind', column: 'KIND' }])
  choice.receive({ handle: 'b', name: 'b.csv' } as ChosenFile)
  expect(choice.mapping).toEqual([])
})

test('the held-out rows are given up for a model that has none', () => {
  const { model, choice } = mountChoice()
  choice.origin = 'holdout'
  expect(choice.rows).toEqual({ from: 'holdout' })
  model.value = modelOf('width', 0)
  expect([choice.origin, choice.rows]).toEqual(['file', null])
})
