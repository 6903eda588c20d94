<script setup lang="ts">
// The Export and Save model buttons, shown beside the tabs while the Fit tab is open.
import { computed } from 'vue'
import { onCommand } from '../bridge/client'
import ExportModelMenu from '../export/ExportModelMenu.vue'
import { useLibrary } from '../state/library'
import { toastFailure } from '../state/toasts'
import { useFit } from '../model-state/use-fit'

/** Matches the validation error of a NumberBox in any form that affects the model. */
const INPUT_ERROR_SELECTOR =
  ':is([aria-label="Settings"], [aria-label="Stakes"], [aria-label="Threshold"]) .refusal'

const library = useLibrary()
const fit = useFit()
/** The displayed model, if it is saved and there is nothing newer to save. */
const savedModel = computed(() => (fit.shown?.saved && (fit.isOpened || !fit.outdated) ? fit.shown : null))
const showsSearchCandidate = computed(() => !!fit.search?.candidate)
const canExport = computed(() => !showsSearchCandidate.value && !(fit.outdated && fit.stale))
const canSave = computed(
  () => !savedModel.value && !showsSearchCandidate.value && (fit.model !== null || fit.request.busy)
)

function save(): void {
  // While a box shows an invalid number, the settings still have its last valid value. Saving would store a model
  // that differs from the form.
  const refusal = document.querySelector(INPUT_ERROR_SELECTOR)?.textContent
  if (refusal) toastFailure(`The model was not saved. ${refusal}`)
  else void fit.save()
}

onCommand('save-model', save)
</script>

<template>
  <template v-if="library.tab === 'fit'">
    <span v-if="savedModel" class="saved small muted truncate" :title="savedModel.name"
      >Saved as “{{ savedModel.name }}”</span
    >
    <ExportModelMenu v-if="fit.shown" :model="fit.shown" :disabled="!canExport" />
    <!-- The button is only aria-disabled, since a disabled one would lose the focus. -->
    <button class="button primary" :aria-disabled="!canSave" @click="save">Save model</button>
  </template>
</template>

<style scoped>
/* This label shrinks first, so that the buttons keep their width. */
.saved {
  flex-shrink: 1000;
}
</style>
