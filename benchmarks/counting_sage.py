"""SageMath's fastest route to a count. Run by counting.py, in SageMath's own interpreter.

The argument is a design matrix in JSON; the output is the count and the seconds that it took, in JSON.
"""

import json
import sys
import time

from sage.all__sagemath_modules import QQ, Matroid, matrix

rows = json.loads(sys.argv[1])
wall, cpu = time.perf_counter(), time.process_time()
count = abs(Matroid(matrix(QQ, rows).T).characteristic_polynomial()(-1))
print(json.dumps({"count": int(count), "wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}))
