import { button, expect, fitInput, sample, showTab, test } from './harness'
import { openFitTab, untilIdle } from './harness/fit-tab'

test('cancelled folds wait to be asked for, in every tab and after a restart', async ({ margin }) => {
  const chosen = { target: 'sex', features: ['bill_depth_mm', 'body_mass_g'] }
  const dataset = await openFitTab(margin, sample('penguins.csv'), chosen)
  const { id } = await margin.call('fit.run', await fitInput(margin, dataset, chosen))
  await margin.call('model.save', { modelId: id })
  await margin.call('scores.deferFolds', { modelId: id })
  expect((await margin.call('scores.model', { modelId: id })).crossValidation).toBeNull()

  await margin.restart()
  const { page } = margin
  await showTab(page, 'Fit')
  await button(page, 'Fit').click()
  await expect(page.getByText('Cross-validation was cancelled, so it waits')).toBeVisible()
  await showTab(page, 'Compare')
  await button(page, 'Cross-validate').click()
  await expect(page.getByText(/^Cross-validated “/)).toBeVisible()
  await untilIdle(margin)
  await expect(button(page, 'Cross-validate')).toHaveCount(0)
  await showTab(page, 'Fit')
  await showTab(page, 'Performance')
  await expect(page.getByText(/over 5 folds/)).toBeVisible()
})
