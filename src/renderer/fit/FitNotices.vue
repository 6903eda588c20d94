<script setup lang="ts">
// Why the last fit failed, and what to know about the model on show, each with its remedy.
import { computed, ref } from 'vue'
import type { Remedy } from '#core/errors'
import { counted } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { useSelection } from '../state/selection'
import NoticeBox from '../ui/NoticeBox.vue'
import { useFit } from './state/use-fit'

const SHOWN_AT_FIRST = 2

const fit = useFit()
const selection = useSelection()
const expanded = ref(false)

const failure = computed(() => fit.request.failure)
const remedies = computed(() => failure.value?.remedies as Remedy<Partial<FitSettings>>[] | undefined)
const warnings = computed(() => (failure.value ? [] : (fit.model?.warnings ?? [])))
const shown = computed(() => (expanded.value ? warnings.value : warnings.value.slice(0, SHOWN_AT_FIRST)))

function showConflict(rows: number[]): void {
  selection.set(rows, 'in conflict')
  selection.showInData()
}
</script>

<template>
  <NoticeBox
    v-if="failure"
    :tone="failure.code === 'slow-fit' ? 'warning' : 'error'"
    :message="failure.message"
    :remedies="remedies"
    @remedy="fit.apply"
  >
    <button v-if="failure.rows?.length" class="button small" @click="showConflict(failure.rows)">
      Show the {{ counted(failure.rows.length, 'row') }}
    </button>
    <button v-if="failure.code === 'slow-fit'" class="button small" @click="fit.run({ allowSlowFit: true })">
      Fit anyway
    </button>
    <button
      v-else-if="!remedies?.length && failure.code !== 'no-features'"
      class="button small"
      @click="fit.request.retry()"
    >
      Try again
    </button>
  </NoticeBox>
  <NoticeBox v-else-if="fit.request.cancelled" tone="info" message="The fit was cancelled." />
  <NoticeBox
    v-else-if="fit.outdated && !fit.request.busy"
    tone="info"
    message="The settings or the data have changed since this model was fitted."
  >
    <button class="button small" @click="fit.run()">Refit</button>
  </NoticeBox>
  <NoticeBox
    v-for="(warning, index) in shown"
    :key="warning.code"
    class="small"
    :tone="warning.code === 'missing-target' ? 'info' : 'warning'"
    :message="warning.message"
    :remedies="warning.remedies"
    @remedy="fit.apply"
  >
    <button
      v-if="warning.code === 'unfinished'"
      class="button small"
      :disabled="fit.request.busy"
      @click="fit.resume()"
    >
      Continue
    </button>
    <button
      v-if="index === shown.length - 1 && warnings.length > SHOWN_AT_FIRST"
      class="link"
      @click="expanded = !expanded"
    >
      {{ expanded ? 'Show fewer' : `${warnings.length - SHOWN_AT_FIRST} more` }}
    </button>
  </NoticeBox>
</template>
