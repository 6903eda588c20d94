<script setup lang="ts">
// Links to what an analyst usually does next with a model of this kind.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { byTask, needsTarget } from '#core/tasks/by-task'
import { openExport } from '../../export/model-actions'
import { classNames } from '../../model-state/classes'
import { useFit } from '../../model-state/use-fit'
import { useLibrary } from '../../state/library'
import { useBest } from '../best/use-best'

interface NextStep {
  label: string
  run: () => unknown
}

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const best = useBest()
const library = useLibrary()

function panelStep(label: string, panel: string): NextStep {
  return { label, run: () => (fit.panel = panel) }
}

function stepsOfTask(model: ModelSummary): NextStep[] {
  return byTask(model.fittedTarget, {
    classify: () =>
      classNames(model).length === 2
        ? [panelStep('Decide how many to act on', 'worth')]
        : [panelStep('See which classes it confuses', 'performance')],
    regress: () => [panelStep('See how sure it is', 'intervals')],
    outliers: () => [panelStep('List the unusual rows', 'vectors')]
  })
}

const steps = computed((): NextStep[] => {
  const { model } = props
  const isWinner = best.lines.length > 0
  const canSearch = needsTarget(model.fittedTarget) && !isWinner
  const search = canSearch ? [{ label: 'Search for a better model', run: best.start }] : []
  return [
    ...search,
    ...stepsOfTask(model),
    { label: 'Score new rows', run: () => (library.tab = 'predict') },
    { label: 'Write a report…', run: () => (openExport.value = { model, format: 'pdf' }) }
  ]
})
</script>

<template>
  <section class="stack gap-4" aria-label="Next steps">
    <h3>Next steps</h3>
    <ul class="small">
      <li v-for="{ label, run } in steps" :key="label">
        <button class="link" :disabled="fit.stale || best.request.busy" @click="run()">{{ label }}</button>
      </li>
    </ul>
  </section>
</template>

<style scoped>
.link {
  min-height: 24px;
  text-align: left;
  white-space: normal;
}
</style>
