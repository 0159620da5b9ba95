- name: Keep the files to show # for `Show:`
  if: ${{ !cancelled() && steps.cycle.outputs.show }}
  continue-on-error: true
  uses: actions/upload-artifact@v7 # zizmor: ignore[unpinned-uses] a tag gets fixes; pin it if you prefer
  with:
    path: ${{ steps.cycle.outputs.show }}
    archive: false
