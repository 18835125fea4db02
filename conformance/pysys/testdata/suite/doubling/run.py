from apama.correlator import CorrelatorHelper
from pysys.basetest import BaseTest


class PySysTest(BaseTest):
    def execute(self):
        correlator = CorrelatorHelper(self)
        correlator.start(logfile="correlator.log")
        correlator.injectEPL("doubler.mon")
        correlator.receive("doubled.evt", channels=["doubled"])
        correlator.send("readings.evt")
        self.waitForSignal("doubled.evt", expr="Reading", condition="==2", timeout=30)

    def validate(self):
        self.assertDiff("doubled.evt")
        self.assertLineCount("correlator.log", expr="one more", condition="==2")
        self.assertGrep("correlator.log", expr=" ERROR ", contains=False)
