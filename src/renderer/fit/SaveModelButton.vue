<script setup lang="ts">
import { computed } from 'vue'
import { onCommand } from '../bridge/client'
import ExportModelMenu from '../export/ExportModelMenu.vue'
import { useLibrary } from '../state/library'
import { toastFailure } from '../state/toasts'
import { useFit } from '../model-state/use-fit'

/** This selects the message beside a refused number, in any of the forms that make the model. */
const REFUSAL_SELECTOR =
  ':is([aria-label="Settings"], [aria-label="Stakes"], [aria-label="Threshold"]) .refusal'

const library = useLibrary()
const fit = useFit()
/** The model on show, if it is saved and there is nothing newer to save. */
const savedModel = computed(() => (fit.shown?.saved && (fit.isOpened || !fit.outdated) ? fit.shown : null))
const showsSearchCandidate = computed(() => !!fit.search?.candidate)
const canExport = computed(() => !showsSearchCandidate.value && !(fit.outdated && fit.stale))
const canSave = computed(
  () => !savedModel.value && !showsSearchCandidate.value && (fit.model !== null || fit.request.busy)
)

function save(): void {
  // The settings hold the last value that was accepted, so the saved model would not be the one that the form shows.
  const refusal = document.querySelector(REFUSAL_SELECTOR)?.textContent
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
/* It gives way before anything that can be pressed. */
.saved {
  flex-shrink: 1000;
}
</style>
