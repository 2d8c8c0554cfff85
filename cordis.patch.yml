- insert:
    - id: outcome-ledger
      name: dsh-outcome-ledger
